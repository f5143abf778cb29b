-- One row is the words that describe a listed topic.
select topic_id, title, summary, keywords, places, organisations
from topics
where topic_id in (select unnest($topic_ids::bigint[]))
