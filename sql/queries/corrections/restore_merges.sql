-- Old ids lead again to the topics that an undo has revived.
with earlier as (
    select unnest(merges, recursive := true) from internal.corrections where correction_id = $id
)
update internal.topics
set merged_into = earlier.merged_into
from earlier
where topics.topic_id = earlier.topic_id
    and topics.merged_into is not null
    and earlier.merged_into in (select to_topic_id from temp.user_flows)
