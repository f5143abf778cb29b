-- One row is a document past keeping that still has its text or, unless it is a seed, its tokens.
-- Age counts from the newest document.
with horizon as (
    select least(max(coalesce(counted_at, collected_at)), now()) - to_days($days::integer) as oldest_at
    from internal.documents
)
select document_id, is_seed
from internal.documents
join internal.memberships using (document_id)
join internal.tokens using (document_id)
where coalesce(counted_at, collected_at) < (select oldest_at from horizon)
    and (text is not null or not is_seed and len(term_ids) > 0)
