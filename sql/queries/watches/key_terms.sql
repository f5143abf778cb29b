-- One row is a text, with the top terms by which discovery recalls it.
select document_id, topic_id, key_terms
from internal.memberships
where duplicate_of is null
