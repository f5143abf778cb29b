-- Stores the centroids of the topics that have more than one document.
insert into internal.centroids by name
select * replace ([day - date '1970-01-01' for day in days if day is not null] as days)
from batch
where size > 1
