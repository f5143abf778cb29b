-- One row is a topic in a period in which it has documents.
select heat.period_start, heat.topic_id, topics.title, heat.attention, heat.heat, heat.rank,
    heat.* exclude (period, period_start, topic_id, attention, heat, rank)
from topic_heat as heat
join topics using (topic_id)
where heat.period = $period
order by heat.period_start, heat.rank nulls last, heat.topic_id
