-- Gives back the texts that retention dropped and temp.incoming holds, each as a new revision.
update internal.documents
set revision = restored.revision, text = restored.text, description = restored.description
from (
    select
        document_id,
        any_value(incoming.text) as text,
        any_value(incoming.description) as description,
        $last_revision + row_number() over (order by document_id) as revision
    from internal.documents
    join temp.incoming
        on documents.text_hash is not distinct from incoming.text_hash and documents.title = incoming.title
    where documents.text is null
    group by document_id
) as restored
where documents.document_id = restored.document_id
