-- One row is a document whose text is past keeping. Age counts from the newest document.
with horizon as (
    select least(max(coalesce(counted_at, collected_at)), now()) - to_days($days::integer) as oldest_at
    from internal.documents
)
select document_id
from internal.documents
join internal.memberships using (document_id)
where coalesce(counted_at, collected_at) < (select oldest_at from horizon) and not is_seed and text is not null
