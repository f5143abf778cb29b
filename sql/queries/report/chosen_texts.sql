-- One row is a text that stands for a listed topic: the most liked, then the most reprinted, then a fair draw.
-- With no topics given, all the documents are one group.
with texts as (
    select
        case when $topic_ids is not null then topic_id end as of_topic,
        coalesce(min(document_id) filter (duplicate_of is null), min(document_id)) as shown_id,
        count(*) - 1 as reprint_count,
        max(likes) as most_likes,
        min(counted_at) as first_at
    from internal.counted($since, $until, $sources, $kept, $among)
    where topic_id in (select unnest($topic_ids::bigint[])) or $topic_ids is null
    group by of_topic, coalesce(duplicate_of, document_id)
)
select of_topic, shown_id as document_id, reprint_count, first_at
from texts
qualify row_number() over (
    partition by of_topic order by most_likes desc nulls last, reprint_count desc, hash(shown_id)
) <= $count
order by of_topic, most_likes desc nulls last, reprint_count desc, hash(shown_id)
