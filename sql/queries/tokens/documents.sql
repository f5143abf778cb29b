-- One row is a document's words.
select
    revision,
    document_id,
    coalesce(title, ''),
    coalesce(text, ''),
    coalesce(keywords, []),
    coalesce(description, ''),
    source
from internal.documents
where revision in (select id from wanted)
