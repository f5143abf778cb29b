-- One row is the start of a wanted document.
select
    document_id,
    trim(left(coalesce(title, ''), $length)) as title,
    left(coalesce(nullif(text, ''), description, ''), $length) as text
from internal.documents
where document_id in (select document_id from wanted)
