-- Stores the centroids of the topics that have one, with the days of their documents.
with kept as (
    from found where len(term_ids) > 0
),
spans as (
    select
        topic_id,
        count(*) as size,
        min(counted_on) as first_on,
        max(counted_on) as last_on,
        coalesce(list(counted_on - date '1970-01-01') filter (counted_on is not null), []) as days
    from internal.memberships
    semi join kept using (topic_id)
    join internal.documents using (document_id)
    group by topic_id
)
insert into internal.centroids by name
from spans
join kept using (topic_id)
