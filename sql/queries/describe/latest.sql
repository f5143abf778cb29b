-- One row is one of a topic's latest documents.
with latest as (
    select document_id, duplicate_of
    from internal.memberships
    join internal.documents using (document_id)
    where topic_id = $id
    order by counted_at desc nulls last, document_id desc
    limit $limit
)
select
    document_id,
    external_id,
    published_at,
    has_time,
    source,
    url,
    duplicate_of,
    title,
    left(text, $length) as opening
from latest
join internal.documents using (document_id)
order by counted_at desc nulls last, document_id desc
