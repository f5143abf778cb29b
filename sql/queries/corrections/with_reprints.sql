-- One row is one of these documents, or an original or a reprint of one, with its topic.
select document_id, topic_id
from internal.memberships
where coalesce(duplicate_of, document_id) in (
    select coalesce(duplicate_of, document_id)
    from internal.memberships
    where document_id in (select unnest($ids::bigint[]))
)
order by document_id
