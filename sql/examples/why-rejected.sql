-- Why were pages and rows not stored?
select source, reason, count(*) as reject_count, min(place) as example
from rejects
group by source, reason
order by reject_count desc, source
limit 20
