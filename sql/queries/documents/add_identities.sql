-- Records the identities that their documents did not have yet.
insert into internal.identities (owner_id, document_id, {identity})
select document_id, case when not is_forgotten then document_id end, {identity}
from temp.incoming_identities
join targets using (row_id)
where is_new_identity
order by row_id
