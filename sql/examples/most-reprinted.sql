-- Which articles were reprinted most?
with reprinted as (
    select duplicate_of as document_id, count(*) as reprint_count
    from documents
    where duplicate_of is not null
    group by duplicate_of
    order by reprint_count desc, duplicate_of
    limit 10
)
select document_id, reprint_count, source, coalesce(nullif(title, ''), left(text, 60)) as headline
from reprinted
join documents using (document_id)
order by reprint_count desc, document_id
