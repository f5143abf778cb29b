-- One row is an incoming row that is exactly a stored document with no other version. This is the first
-- pass of identity.py for the commonest case, a large file that overlaps the last, which would otherwise
-- take most of the import's time and memory.
create or replace temp table unchanged as
with incoming as (
    select row_id, words_hash, hash({cells}) as cells_hash
    from temp.incoming_identities
    where repeats_row_id is null and (select max(export_id) from temp.incoming_identities) = 0
),
stored as (
    select rowid, owner_id, document_id, hash({cells}) as cells_hash, count(*) over (partition by owner_id) as versions
    from internal.identities
    where owner_id in (select owner_id from internal.identities semi join incoming using (words_hash))
)
select row_id, owner_id, document_id is null as is_forgotten
from (
    select *, row_number() over (partition by cells_hash order by rowid) as occurrence
    from stored
    qualify max(versions) over (partition by cells_hash) = 1
)
join (
    select *, row_number() over (partition by cells_hash order by row_id) as occurrence
    from incoming
    semi join stored using (cells_hash)
) using (cells_hash, occurrence)
