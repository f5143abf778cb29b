-- One row is a wanted document's terms, as text. A document without tokens has no row.
with entries as (
    select document_id, unnest(term_ids) as term_id, unnest(weights) as weight
    from internal.tokens
    where document_id in (select document_id from wanted)
)
select document_id, list(term order by term) as terms, list(weight order by term) as weights
from entries
join internal.terms using (term_id)
group by document_id
