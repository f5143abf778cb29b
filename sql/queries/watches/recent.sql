-- One row is one of the last $count documents up to a revision, in time order.
with recent as (
    select document_id, revision, counted_at
    from internal.documents
    where revision <= $upto
    order by revision desc
    limit $count
)
select document_id, recent.revision, coalesce(duplicate_of, document_id) as original_id, topic_id
from recent
join internal.memberships using (document_id)
order by counted_at nulls last, document_id
