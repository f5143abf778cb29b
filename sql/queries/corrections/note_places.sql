-- Note every document of the topics that give or receive.
insert into internal.corrected by name
select $id as correction_id, document_id, topic_id, thread_id, is_pinned
from internal.memberships
where topic_id in (select unnest($topic_ids::bigint[]))
