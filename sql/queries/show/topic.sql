-- One row: the first and last times of the documents in scope, and how their topic is set apart.
with times as (
    select min(counted_at) as first_at, max(counted_at) as last_at
    from internal.counted($since, $until, $sources, $kept, $among)
)
select times.first_at, times.last_at, topics.is_routine, topics.is_muted
from times, topics
where topics.topic_id = $id
