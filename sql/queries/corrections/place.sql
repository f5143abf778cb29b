-- One row is a document, and where a correction puts it.
create or replace temp table user_placed as
select
    document_id,
    case when document_id in (select unnest($ids::bigint[])) then $topic_id else topic_id end as topic_id,
    thread_id,
    true as is_pinned
from internal.corrected
where correction_id = $id
