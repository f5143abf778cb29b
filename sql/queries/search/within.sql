-- One row is a document that passes the dates and filters, and is in the topic and the thread if given.
select document_id
from internal.counted($since, $until, $sources, $kept, $among)
where document_id in (
    select document_id
    from internal.memberships
    where ($topic is null or topic_id = $topic) and ($thread is null or thread_id = $thread)
)
