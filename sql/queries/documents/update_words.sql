-- Applies the new words of temp.changes, each as a new revision.
update internal.documents
set revision = edited.revision, title = edited.title, keywords = edited.keywords, text_hash = edited.text_hash,
    text = coalesce(nullif(edited.text, ''), documents.text),
    description = coalesce(nullif(edited.description, ''), documents.description)
from (
    select
        document_id, changes.title, changes.keywords, changes.text_hash, text, description,
        $last_revision + row_number() over (order by document_id) as revision
    from temp.changes
    join temp.incoming using (row_id)
    where has_new_words
) as edited
where documents.document_id = edited.document_id
