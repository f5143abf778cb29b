-- One row is a document of temp.forgotten: all its text, its title unless one that stays has it, and its URL.
with staying as (
    select distinct title from internal.documents anti join temp.forgotten using (document_id)
)
select
    concat_ws(chr(10), documents.title, text, description) as text,
    case when staying.title is null then documents.title end as title,
    url
from internal.documents
semi join temp.forgotten using (document_id)
left join staying on staying.title = documents.title
