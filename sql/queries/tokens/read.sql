-- One row is a wanted document's tokens.
select document_id, term_ids, weights, counts, places
from internal.tokens
where document_id in (select id from wanted)
