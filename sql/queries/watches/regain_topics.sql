-- A watch whose topic has lost all its documents, and has no heir, follows most of its matches.
update internal.watches
set topic_id = heirs.topic_id
from (
    select watch_id, arg_max(topic_id, (size, -topic_id)) as topic_id
    from (
        select watch_id, topic_id, count(*) as size
        from internal.watch_matches
        join internal.memberships using (document_id)
        where score > 0 and watch_id in (
            select watch_id
            from internal.watches
            left join internal.topics using (topic_id)
            anti join internal.memberships on memberships.topic_id = coalesce(merged_into, watches.topic_id)
            where kind = 'topic'
        )
        group by watch_id, topic_id
    )
    group by watch_id
) as heirs
where watches.watch_id = heirs.watch_id
