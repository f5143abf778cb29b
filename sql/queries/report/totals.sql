-- One row: what a report covers.
select
    count(*) as document_count,
    count(distinct topic_id) as topic_count,
    count(distinct coalesce(duplicate_of, document_id)) as text_count,
    count(distinct source) as source_count,
    count(distinct sender_hash) as sender_count,
    sum(likes)::bigint as likes,
    count(likes) > 0 as has_likes,
    count(dislikes) > 0 as has_dislikes,
    min(counted_on) as first_day,
    coalesce(max(counted_on) filter (counted_at <= now()), max(counted_on)) as last_day
from internal.counted($since, $until, $sources, $kept, $among)
