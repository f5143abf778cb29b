-- Makes way for what the step stores about the topics of temp.changed.
delete from internal.descriptions where topic_id in (select topic_id from temp.changed where is_described);

delete from internal.language_descriptions
where topic_id in (select topic_id from temp.changed where is_described or is_empty);

delete from internal.centroids
where topic_id in (select topic_id from temp.changed where is_described or is_empty);

delete from internal.links
where topic_id in (select topic_id from temp.changed) or related_topic_id in (select topic_id from temp.changed);

-- A day stays if its document is still in the topic and will not be read again.
with lasting as (
    select topic_id, document_id
    from internal.timelines
    join temp.changed using (topic_id)
    semi join internal.memberships using (topic_id, document_id)
    join internal.documents using (document_id)
    where text is null or not is_described
)
delete from internal.timelines
where topic_id in (select topic_id from temp.changed)
    and (topic_id, document_id) not in (select topic_id, document_id from lasting);

-- A thread keeps its title while it has the same documents.
delete from internal.thread_titles
where thread_id in (select thread_id from internal.thread_ids where merged_into is not null)
    or thread_id in (
        select thread_id
        from internal.memberships
        semi join (from temp.changed where is_described) using (topic_id)
        join internal.documents using (document_id)
        join internal.thread_titles using (thread_id)
        group by thread_id, checksum
        having checksum != bit_xor(hash(documents.revision)) and count(text) > 0
    );
