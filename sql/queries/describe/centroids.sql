-- One row is a changed topic, or one of the latest $most that come near a changed one in time.
with spans as (
    select
        topic_id,
        (first_on - date '1970-01-01')::double as first_day,
        (last_on - date '1970-01-01')::double as last_day,
        changed_write > $after as is_changed
    from internal.centroids
    join internal.topics using (topic_id)
),
reach as (
    select min(first_day) - $near_days as start_day, max(last_day) + $near_days as end_day
    from spans
    where is_changed
),
near as (
    select spans.*
    from spans, reach
    where not is_changed and coalesce(last_day >= start_day and first_day <= end_day, true)
    order by last_day desc, topic_id desc
    limit $most
)
select topic_id, first_day, last_day, is_changed, size, days, term_ids, weights
from (from near union all from spans where is_changed)
join internal.centroids using (topic_id)
order by topic_id
