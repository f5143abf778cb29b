-- One row is a text that stands for a listed topic: the most liked, then the most reprinted, then the latest.
with texts as (
    select
        topic_id,
        coalesce(min(document_id) filter (duplicate_of is null), min(document_id)) as shown_id,
        count(*) - 1 as reprint_count,
        max(likes) as most_likes,
        max(counted_at) as last_at
    from internal.counted($since, $until, $sources, $kept)
    where topic_id in (select unnest($topic_ids::bigint[]))
    group by topic_id, coalesce(duplicate_of, document_id)
)
select topic_id, shown_id as document_id, reprint_count
from texts
qualify row_number() over (
    partition by topic_id order by most_likes desc nulls last, reprint_count desc, last_at desc, shown_id
) <= $count
order by topic_id, last_at desc, shown_id
