-- One row is a wanted document. Each phrase's count saturates, and falls with length, as in BM25.
-- A phrase counts five times in the title. Other spellings than the folded one are not counted.
with matches as (
    select
        document_id,
        [
            5 * coalesce(contains(title, word), false)::integer + coalesce(len(split(text, word)) - 1, 0)
            for word in $words::varchar[]
        ] as counts,
        1 + coalesce(strlen(text), 0) as size
    from internal.documents
    semi join wanted using (document_id)
),
sized as (select document_id, counts, size / avg(size) over () as size from matches)
select document_id, list_sum([2 * count / (count + 1 + size) for count in counts]) as strength
from sized
