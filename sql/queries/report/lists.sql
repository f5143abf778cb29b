-- One row is a topic in one or more of a report's lists, with its place in each.
with present as (
    select * from internal.heat('all', $since, $until, $sources, $kept, $among)
),

previous as (
    select topic_id, rank, attention, period_count
    from internal.heat('all', $previous_since, $previous_until, $sources, $kept, $among)
),

histories as (
    select
        topic_id,
        count(*) filter ($until is null or moment is null or moment < epoch($until::timestamptz)) as total_count,
        count(*) filter (moment >= epoch($past_since::timestamptz) and moment < epoch($since::timestamptz))
            as past_attention,
        count(*) filter (moment >= epoch($recent_since::timestamptz) and moment < epoch($until::timestamptz))
            as recent_count,
        -- An undated document shows that the topic was there when it was collected.
        min(coalesce(moment, epoch(collected_at))) >= epoch($since::timestamptz) as began_now
    from internal.counted(null, null, $sources, $kept, $among)
    group by topic_id
),

totals as (
    select
        (select coalesce(sum(attention), 0) from present) as period_count,
        (select sum(past_attention) from histories) as past_count
),

measured as (
    select
        topic_id,
        present.rank as heat_rank,
        present.set_apart,
        coalesce(present.heat, 0) as heat,
        coalesce(present.attention, 0) as attention,
        coalesce(text_count, 0) as text_count,
        coalesce(source_count, 0) as source_count,
        coalesce(sender_count, 0) as sender_count,
        likes,
        dislikes,
        first_at,
        last_at,
        internal.burst(coalesce(present.attention, 0), totals.period_count, past_attention, past_count) as burst,
        previous.rank as previous_rank,
        coalesce(previous.attention, 0) as previous_attention,
        previous.attention * totals.period_count / previous.period_count as at_previous_share,
        -- With no past at all, everything would be new.
        coalesce(began_now and past_count > 0, false) as is_new,
        total_count,
        recent_count
    from present
    full join previous using (topic_id)
    join histories using (topic_id)
    cross join totals
),

hot as (
    select
        topic_id,
        case $rank_by
            when 'heat' then heat
            when 'attention' then attention
            when 'burst' then burst
            when 'sources' then source_count
            when 'senders' then sender_count
            when 'likes' then likes
            when 'dislikes' then dislikes
        end as score,
        heat_rank
    from measured
    -- Topics of one document would only pad the list, unless there is nothing else.
    where heat_rank is not null and (
        attention > 1 or $rank_by in ('likes', 'dislikes') and score > 0
        or not exists (from present where rank is not null and attention > 1)
    )
    order by score desc nulls last, heat_rank
    limit $hot_count
),

placed as (
    select 'hot' as list, topic_id, row_number() over (order by score desc nulls last, heat_rank) as place
    from hot
    union all
    select 'new', topic_id, row_number() over (order by heat_rank)
    from measured
    where heat_rank is not null and is_new and attention > 1
    union all
    select 'rising', topic_id, row_number() over (order by burst desc, topic_id)
    from measured
    where heat_rank is not null and not is_new and burst >= $rising_burst
        and attention >= 1.5 * coalesce(at_previous_share, 0)
    union all
    select 'fading', topic_id, row_number() over (order by at_previous_share - attention desc, topic_id)
    from measured
    where previous_rank is not null and set_apart is null
        and least(previous_attention, at_previous_share) >= 2 * greatest(attention, 1)
    union all
    select 'apart', topic_id, row_number() over (order by heat desc, topic_id)
    from measured
    where set_apart is not null and (attention > 1 or set_apart = 'muted' or not exists (from hot))
)

select list, place, measured.* exclude (at_previous_share)
from placed
join measured using (topic_id)
where list = 'hot' or place <= $side_count
order by list, place
