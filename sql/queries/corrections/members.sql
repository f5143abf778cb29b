-- One row: the documents of these topics and of these threads.
select coalesce(list(document_id order by document_id), [])
from internal.memberships
where topic_id in (select unnest($topic_ids::bigint[])) or thread_id in (select unnest($thread_ids::bigint[]))
