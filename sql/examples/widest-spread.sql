-- Which topics did the most sources carry?
with spread as (
    select topic_id, count(distinct source) as source_count from documents group by topic_id
)
select topic_id, title, source_count, document_count
from spread
join topics using (topic_id)
order by source_count desc, document_count desc, topic_id
limit 10
