-- One row is a watch, with the live topic that it follows.
select watch_id, name, kind, coalesce(merged_into, topic_id) as topic_id, keywords, required, excluded
from internal.watches
left join internal.topics using (topic_id)
order by watch_id
