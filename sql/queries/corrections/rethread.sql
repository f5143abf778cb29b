-- Put the documents of temp.user_placed in their threads, and keep each thread inside one topic.
create or replace temp table user_former_threads as
select document_id, thread_id from internal.memberships semi join temp.user_placed using (document_id);

update internal.memberships
set thread_id = user_placed.thread_id
from temp.user_placed
where memberships.document_id = user_placed.document_id;

-- Of a thread that now lies in several topics, the largest part keeps the id.
create or replace temp table user_new_threads as
with smaller_parts as (
    select thread_id, topic_id
    from internal.memberships
    where thread_id in (select thread_id from temp.user_placed)
    group by thread_id, topic_id
    qualify row_number() over (partition by thread_id order by count(*) desc, min(document_id)) > 1
)
select
    thread_id,
    topic_id,
    (select max(thread_id) from internal.thread_ids) + row_number() over (order by thread_id, topic_id) as new_thread_id
from smaller_parts;

insert into internal.thread_ids (thread_id) select new_thread_id from temp.user_new_threads;

update internal.memberships
set thread_id = user_new_threads.new_thread_id
from temp.user_new_threads
where memberships.thread_id = user_new_threads.thread_id and memberships.topic_id = user_new_threads.topic_id;

update internal.thread_ids
set merged_into = null
where merged_into is not null and thread_id in (select thread_id from temp.user_placed);

-- An emptied thread leads to the one that most of its documents are in.
with emptied as (
    select former.thread_id, mode(memberships.thread_id) as to_thread_id
    from temp.user_former_threads as former
    join internal.memberships using (document_id)
    where former.thread_id not in (select thread_id from internal.memberships)
    group by former.thread_id
)
update internal.thread_ids
set merged_into = emptied.to_thread_id
from emptied
where coalesce(thread_ids.merged_into, thread_ids.thread_id) = emptied.thread_id;

update internal.topics
set changed_write = (select write_number from internal.state)
where topic_id in (select topic_id from temp.user_placed);
