-- One row is a document that temp.user_placed would move: the topic that it leaves, and the one that it joins.
select document_id, memberships.topic_id as from_topic_id, user_placed.topic_id as to_topic_id
from temp.user_placed
join internal.memberships using (document_id)
where memberships.topic_id != user_placed.topic_id
order by document_id
