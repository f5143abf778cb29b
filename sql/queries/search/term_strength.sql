-- One row is a wanted document. Each term's weight saturates, and falls with length, as in BM25.
with matches as (
    select
        document_id,
        list_select(weights, [list_position(term_ids, word) for word in $words::integer[]]) as own,
        len(term_ids) as size
    from internal.tokens
    semi join wanted using (document_id)
),
sized as (select document_id, own, size / avg(size) over () as size from matches)
select document_id, list_sum([2 * weight / (weight + 1 + size) for weight in own]) as strength
from sized
