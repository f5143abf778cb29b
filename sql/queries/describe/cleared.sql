-- One row is a topic that is about to be described again, or that has lost all its documents.
select topic_id from chosen
union all
select topic_id
from internal.topics
anti join internal.memberships using (topic_id)
where changed_write > $after
