insert into internal.corrections (correction_id, made_at, action, topic_id, detail, made_topic_id)
select coalesce(max(correction_id), 0) + 1, now(), $action, $topic_id, $detail, $made
from internal.corrections
returning correction_id
