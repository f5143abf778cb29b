-- One row is a stored document's key term that is also the key term of an arriving one.
with stored as (
    select document_id, unnest(key_terms) as term_id from internal.memberships
)
select document_id, term_id
from stored
semi join wanted using (term_id)
semi join temp.nearby using (document_id)
