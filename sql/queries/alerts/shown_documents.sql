-- One row is a text that an alert told of, the latest first. A match that was withdrawn or muted since is none.
select min(document_id) as document_id
from internal.alerts
join internal.alert_documents using (alert_id)
join internal.memberships using (document_id)
left join internal.topic_labels using (topic_id)
where alert_id = $alert_id and is_muted is not true
    and (topic_id = $topic_id or (watch, document_id) in (select (watch, document_id) from watch_matches))
group by coalesce(duplicate_of, document_id)
order by document_id desc
