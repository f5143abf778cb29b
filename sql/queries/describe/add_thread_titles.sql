-- Stores the titles of some threads.
insert into internal.thread_titles by name
select thread_id, nullif(found.title, '') as title, bit_xor(hash(documents.revision)) as checksum
from found
join internal.memberships using (thread_id)
join internal.documents using (document_id)
group by thread_id, found.title
