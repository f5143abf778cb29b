-- One row is a term, and the change to its count when the wanted documents go.
with occurrences as (
    select unnest(term_ids) as term_id
    from internal.tokens
    where document_id in (select id from wanted)
)
select term_id, -count(*) as document_count
from occurrences
group by term_id
