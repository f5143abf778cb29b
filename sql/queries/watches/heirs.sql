-- A watch whose topic or thread has lost all its documents follows the one that holds most of its matches.
with orphans as (
    select watch_id
    from internal.watches
    left join internal.topics using (topic_id)
    anti join internal.memberships on memberships.topic_id = coalesce(merged_into, watches.topic_id)
    where kind = 'topic'
    union all
    select watch_id
    from internal.watches
    left join internal.thread_ids using (thread_id)
    anti join internal.memberships on memberships.thread_id = coalesce(merged_into, watches.thread_id)
    where kind = 'thread'
),
heirs as (
    select watch_id, mode(topic_id order by topic_id) as topic_id, mode(thread_id order by thread_id) as thread_id
    from internal.watch_matches
    semi join orphans using (watch_id)
    join internal.memberships using (document_id)
    where score > 0
    group by watch_id
)
update internal.watches
set
    topic_id = case when kind = 'topic' then heirs.topic_id end,
    thread_id = case when kind = 'thread' then heirs.thread_id end
from heirs
where watches.watch_id = heirs.watch_id
