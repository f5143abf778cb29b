-- One row is a delivery, the latest first.
select
    alert_id, raised_at, kind, topic_id, coalesce(watch, source, title) as subject,
    channel, state, attempts, tried_at, error
from deliveries
join alerts using (alert_id)
left join topics using (topic_id)
order by alert_id desc, channel
limit $count
