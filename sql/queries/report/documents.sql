-- One row is a document to show.
select
    document_id, topic_id, thread_id, duplicate_of, external_id, title, left(text, $length) as text, url, source,
    counted_at, published_at is not null and not has_time as is_date_only, likes, dislikes, kept
from internal.documents
join internal.memberships using (document_id)
where documents.document_id in (select unnest($document_ids::bigint[]))
