-- One row is a document, with the titles of its topic and its thread.
select
    documents.document_id,
    documents.topic_id,
    topics.title as topic_title,
    documents.thread_id,
    topic_threads.title as thread_title,
    documents.* exclude (document_id, topic_id, thread_id)
from documents
left join topics using (topic_id)
left join topic_threads using (thread_id)
order by documents.document_id
