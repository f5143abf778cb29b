-- Clears the timelines of a batch of topics, but for days whose text is gone and could not be read again.
delete from internal.timelines
where topic_id in (select topic_id from batch)
    and document_id not in (select document_id from internal.documents where text is null)
