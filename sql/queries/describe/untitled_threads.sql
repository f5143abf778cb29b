-- One row is a document of a thread that needs a title. A topic's only thread has the topic's title.
with members as materialized (
    select topic_id, thread_id, document_id
    from internal.memberships
    semi join temp.changed using (topic_id)
    where thread_id is not null
),
untitled as (
    select
        thread_id,
        count(*) < $large and row_number() over (order by count(*) desc, thread_id) > $most_in_full as is_brief
    from members
    semi join (select topic_id from members group by topic_id having count(distinct thread_id) > 1) using (topic_id)
    anti join internal.thread_titles using (thread_id)
    group by thread_id
)
select thread_id as group_id, document_id, is_brief
from members
join untitled using (thread_id)
