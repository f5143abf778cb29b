-- One row is a document of a listed topic; of a large topic, the most liked and then the latest.
select document_id
from internal.counted($since, $until, $sources, $kept)
where topic_id in (select unnest($topic_ids::bigint[]))
qualify row_number() over (
    partition by topic_id order by likes desc nulls last, counted_at desc nulls last, document_id
) <= $count
order by list_position($topic_ids::bigint[], topic_id), counted_at, document_id
