-- Put the documents of temp.user_placed in their threads.
create or replace temp table user_former_threads as
select document_id, thread_id from internal.memberships semi join temp.user_placed using (document_id);

update internal.memberships
set thread_id = user_placed.thread_id
from temp.user_placed
where memberships.document_id = user_placed.document_id;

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
