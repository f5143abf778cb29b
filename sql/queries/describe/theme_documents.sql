-- One row is a wanted document, with its topic.
select document_id, topic_id
from internal.memberships
semi join wanted using (document_id)
order by document_id
