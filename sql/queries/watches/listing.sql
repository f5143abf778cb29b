-- One row is a wanted document, in time order.
select document_id, coalesce(duplicate_of, document_id) as original_id, topic_id
from internal.memberships
semi join wanted using (document_id)
join internal.documents using (document_id)
order by counted_at nulls last, document_id
