-- One row is an incoming row that shares its words or its id with a stored document or with another file.
-- All other rows are new.
with incoming_values as (
    select export_id, unnest([words_hash, written_hash, id_hash]) as value
    from temp.incoming_identities
    anti join temp.unchanged using (row_id)
),
shared as (
    select value from incoming_values group by value having min(export_id) != max(export_id)
    union
    select words_hash from internal.identities semi join incoming_values on words_hash = value
    union
    select id_hash from internal.identities semi join incoming_values on id_hash = value
)
select export_id, row_id, written_hash, {identity}
from temp.incoming_identities
anti join temp.unchanged using (row_id)
where repeats_row_id is null
    and (words_hash in (from shared) or written_hash in (from shared) or id_hash in (from shared))
order by row_id
