-- One row is one of the ten topics most related to a topic.
select related_topic_id as topic_id, topics.title, topics.document_count, similarity
from related_topics
join topics on topics.topic_id = related_topic_id
where related_topics.topic_id = $id
order by similarity desc, related_topic_id
limit 10
