-- Clears the changed topics' timelines. A day stays if its document is still in the topic, and either
-- retention has dropped its text, so that it could not be read again, or the topic is not described again.
with changed as (
    select topic_id from internal.topics where changed_write > $after
),
lasting as (
    select topic_id, document_id
    from internal.timelines
    semi join changed using (topic_id)
    semi join internal.memberships using (topic_id, document_id)
    join internal.documents using (document_id)
    where text is null or topic_id not in (from chosen)
)
delete from internal.timelines
where topic_id in (from changed)
    and not exists (
        from lasting where lasting.topic_id = timelines.topic_id and lasting.document_id = timelines.document_id
    )
