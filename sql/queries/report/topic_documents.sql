-- One row is a document of a listed topic, or of any; of a large topic, the most liked and then the latest.
select document_id
from internal.counted($since, $until, $sources, $kept, $among)
where topic_id in (select unnest($topic_ids::bigint[])) or $topic_ids is null
qualify row_number() over (
    partition by topic_id order by likes desc nulls last, counted_at desc nulls last, document_id
) <= $count
order by list_position($topic_ids::bigint[], topic_id), counted_at, document_id
