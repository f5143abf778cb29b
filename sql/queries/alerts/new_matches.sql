-- One row is a watch, with its new matches among recent documents. A reprint of a text it told of is not new.
with told as (
    select watch, coalesce(duplicate_of, document_id) as text_id
    from internal.alerts
    join internal.alert_documents using (alert_id)
    join internal.memberships using (document_id)
    where kind = 'watch'
),

matched as (
    select watch, document_id, coalesce(duplicate_of, document_id) as text_id
    from watch_matches
    join internal.counted($since, null, null, null) using (document_id)
    left join internal.topic_labels using (topic_id)
    where run_id > $after_run and is_muted is not true
)

select watch, list(document_id) as document_ids
from matched
anti join told using (watch, text_id)
group by watch
order by watch
