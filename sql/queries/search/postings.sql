-- One row is a document with the term. Strength saturates with weight and falls with length, as in BM25.
with postings as (
    select document_id, weights[list_position(term_ids, $term_id)] as weight, len(term_ids) as size
    from internal.tokens
    where list_contains(term_ids, $term_id)
)
select document_id, 2 * weight / (weight + 1 + size / avg(size) over ()) as strength
from postings
