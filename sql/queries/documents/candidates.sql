-- One row is an identity of a stored document that shares its words or its id with an incoming row.
with wanted as (
    select unnest([words_hash, written_hash, id_hash]) as value from temp.incoming_identities
    anti join temp.unchanged using (row_id)
),
owners as (
    select owner_id from internal.identities semi join wanted on words_hash = value
    union
    select owner_id from internal.identities semi join wanted on id_hash = value
)
select owner_id, document_id is null as is_forgotten, {identity}
from internal.identities
semi join owners using (owner_id)
anti join temp.unchanged using (owner_id)
order by rowid
