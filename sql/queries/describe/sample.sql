-- One row is a document that stands for a changed topic: at most $most, evenly spaced from first to last.
with members as (
    select
        topic_id,
        document_id,
        coalesce(duplicate_of, document_id) as text_id,
        counted_at,
        counted_on,
        text is null as is_dropped
    from internal.memberships
    join internal.documents using (document_id)
    where topic_id in (select topic_id from internal.topics where changed_write > $after)
),
counted as (
    select
        *,
        count(*) over topic as size,
        count(*) filter (not is_dropped) over topic as text_count,
        min(counted_on) over topic as first_on,
        max(counted_on) over topic as last_on,
        count(*) over (partition by topic_id, counted_on) as day_count
    from members
    window topic as (partition by topic_id)
),
usable as (
    select
        *,
        row_number() over (partition by topic_id order by counted_at, document_id) - 1 as position,
        count(*) over (partition by topic_id) - 1 as last_position
    from counted
    where if(
        text_count >= least(size, $least),
        not is_dropped,
        topic_id not in (select topic_id from internal.descriptions)
    )
),
sampled as (
    select *
    from usable
    where position = 0 or position * ($most - 1) // last_position > (position - 1) * ($most - 1) // last_position
)
select
    topic_id,
    size,
    first_on,
    last_on,
    document_id,
    counted_on,
    day_count,
    if(position = min(position) over same_text, count(*) over same_text, 0) as copies
from sampled
window same_text as (partition by topic_id, text_id)
order by topic_id, position
