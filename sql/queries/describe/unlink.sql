-- Removes the links of the topics that changed.
with changed as (
    select topic_id from internal.topics where changed_write > $after
)
delete from internal.links
where topic_id in (from changed) or related_topic_id in (from changed)
