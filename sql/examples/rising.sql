-- Which topics burst on the latest day, against their own past?
select topic_id, title, attention, round(expected, 1) as expected, round(burst, 1) as burst
from topic_burst
join topics using (topic_id)
where period = 'day' and period_start = (select max(counted_on) from documents) and not is_routine
order by burst desc nulls last, topic_id
limit 10
