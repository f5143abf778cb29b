-- Removes a changed topic's days whose document is no longer in it.
delete from internal.timelines
where topic_id in (select topic_id from internal.topics where changed_write > $after)
    and not exists (
        select 1
        from internal.memberships
        where memberships.document_id = timelines.document_id and memberships.topic_id = timelines.topic_id
    )
