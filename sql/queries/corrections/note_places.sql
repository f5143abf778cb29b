-- Note every document of the topics that give or receive.
insert into internal.corrected
select $id, document_id, topic_id, is_pinned
from internal.memberships
where topic_id = $topic_id or topic_id in (
    select topic_id from internal.memberships where document_id in (select unnest($ids::bigint[]))
)
