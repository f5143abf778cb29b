-- Which five issues are hottest over all time?
select rank, topic_id, title, attention, heat, topics.first_at::date as first_on, topics.last_at::date as last_on
from topic_heat
join topics using (topic_id)
where period = 'all' and rank <= 5
order by rank
