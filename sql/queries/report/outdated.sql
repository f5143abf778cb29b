-- One row: what a correction of these topics may have changed.
with touched as (
    select topic_id from internal.topics
    where list_contains($topic_ids::bigint[], topic_id) or list_contains($topic_ids::bigint[], merged_into)
    union
    select merged_into from internal.topics where list_contains($topic_ids::bigint[], topic_id)
),

documents as (
    select document_id, thread_id, counted_on
    from internal.counted(null, null, null, null)
    semi join touched using (topic_id)
)

select
    (select list(topic_id) from touched) as topic_ids,
    (select list(distinct thread_id) from documents) as thread_ids,
    (select list(distinct counted_on) filter (counted_on is not null) from documents) as days,
    (select list(distinct watch) from watch_matches semi join documents using (document_id)) as watches
