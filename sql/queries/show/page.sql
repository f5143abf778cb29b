-- One row is a document on a page of those in scope. A reprint is left out when its original is in scope too.
with chosen as (
    select counted.document_id, counted.counted_at, memberships.duplicate_of
    from internal.counted($since, $until, $sources, $kept, $among) as counted
    join internal.memberships using (document_id)
)
select document_id, count(*) over () as listed_count
from chosen
where duplicate_of is null or duplicate_of not in (select document_id from chosen)
order by $direction * epoch(counted_at) nulls last, $direction * document_id
limit $limit offset $offset
