-- One row: the titles of a document's topic and thread, its language and its reprints.
select
    (select title from topics where topic_id = $topic_id) as topic_title,
    (select title from topic_threads where topic_id = $topic_id and thread_id = $thread_id) as thread_title,
    (select language from internal.tokens where document_id = $id) as language,
    (select list(document_id order by document_id) from internal.memberships where duplicate_of = $id) as reprint_ids
