-- One row is one of these documents that is still in the topic where discovery put it, in the order given.
with moved as (
    select document_id
    from internal.corrected
    join internal.memberships using (document_id)
    join internal.corrections using (correction_id)
    where corrections.action = 'move' and corrected.topic_id != memberships.topic_id
)
select document_id, coalesce(title, ''), coalesce(text, '')
from internal.documents
where document_id in (select unnest($ids::bigint[]) except select document_id from moved)
order by list_position($ids::bigint[], document_id)
limit $limit
