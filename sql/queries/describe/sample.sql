-- One row is a document that stands for a changed topic: at most $most, evenly spaced from first to last.
with members as materialized (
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
days as (
    select topic_id, counted_on, count(*) as day_count
    from members
    group by topic_id, counted_on
),
totals as (
    select
        topic_id,
        count(*) as size,
        count(*) filter (not is_dropped) as text_count,
        text_count >= least(size, $least) as has_texts,
        if(has_texts, text_count, size) - 1 as last_position,
        min(counted_on) as first_on,
        max(counted_on) as last_on
    from members
    group by topic_id
),
-- A topic that retention has left too few texts is described only if it has no description.
usable as (
    select
        members.*,
        last_position,
        row_number() over (partition by topic_id order by counted_at, document_id) - 1 as position
    from members
    join totals using (topic_id)
    where if(has_texts, not is_dropped, topic_id not in (select topic_id from internal.descriptions))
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
    coalesce(day_count, 0) as day_count,
    if(position = min(position) over same_text, count(*) over same_text, 0) as copies
from sampled
join totals using (topic_id)
left join days using (topic_id, counted_on)
window same_text as (partition by topic_id, text_id)
order by size > 1, topic_id, position
