-- Tokens whose text retention has dropped cannot be made again, so they stay, and so must the terms' ids.
delete from internal.tokens
where document_id not in (select document_id from internal.documents where text is null);

delete from internal.names;
delete from internal.terms where not exists (from internal.tokens);
update internal.terms set document_count = 0;

with occurrences as (
    select unnest(term_ids) as term_id from internal.tokens
),
kept as (
    select term_id, count(*) as document_count from occurrences group by term_id
)
update internal.terms
set document_count = kept.document_count
from kept
where terms.term_id = kept.term_id;
