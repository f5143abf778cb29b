-- One row is a document that waits to be placed, earliest first. One whose text was dropped stays where it is.
select documents.document_id
from internal.documents
left join internal.memberships using (document_id)
where memberships.revision is distinct from documents.revision
    and documents.revision <= (select max(revision) from internal.tokens)
    and (
        memberships.topic_id is null
        or documents.document_id not in (select document_id from internal.documents where text is null)
    )
order by documents.counted_at nulls last, documents.document_id
