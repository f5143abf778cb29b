-- One row is a topic that now holds documents which a recent alert told of.
select topic_id, count(*) as held_count, document_count as told_count
from internal.alerts
join internal.alert_documents using (alert_id)
join internal.memberships using (document_id)
where kind in ('burst', 'spread') and raised_at > $since
group by topic_id, alert_id, document_count
