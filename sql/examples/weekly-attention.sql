-- How did attention to the five largest topics move, week by week?
with largest as (
    select topic_id, title from topics where not is_routine order by document_count desc, topic_id limit 5
)
select topic_id, title, period_start as week, attention
from topic_attention
join largest using (topic_id)
where period = 'week'
order by topic_id, week
