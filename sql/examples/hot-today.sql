-- What is hottest on the latest day?
select rank, topic_id, title, attention, round(100 * heat, 1) as percent
from topic_heat
join topics using (topic_id)
where period = 'day' and period_start = (select max(counted_on) from documents) and rank <= 10
order by rank
