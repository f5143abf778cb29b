-- One row is an alert about a topic, with the topic that now holds most of the documents it told of.
create or replace view internal.alert_topics as
select alert_id, arg_max(topic_id, (held_count, -topic_id)) as topic_id
from (
    select alert_id, topic_id, count(*) as held_count
    from internal.alerts
    join internal.alert_documents using (alert_id)
    join internal.memberships using (document_id)
    where kind in ('burst', 'spread')
    group by alert_id, topic_id
)
group by alert_id;

-- One row is an alert.
create or replace view alerts as
select
    alert_id, kind, run_id, raised_at, topic_id, watch, sources.name as source, report_id,
    document_count, source_count, previous_count
from internal.alerts
left join internal.alert_topics using (alert_id)
left join internal.sources on md5(sources.location) = alerts.source_key;

comment on view alerts is 'An alert: something that was worth telling.';
comment on column alerts.alert_id is 'Counts from 1. A plain webhook gets it too.';
comment on column alerts.kind is 'burst, spread (a new topic on several sources), watch, source or digest.';
comment on column alerts.run_id is 'The run that raised it, or the last one before it.';
comment on column alerts.raised_at is 'When it was raised.';
comment on column alerts.topic_id is 'For burst and spread, the topic that now holds most of its documents.';
comment on column alerts.watch is 'For watch, the name of the watch.';
comment on column alerts.source is 'For source, the name of the source that died.';
comment on column alerts.report_id is 'For digest, the report, as in hot_lists.';
comment on column alerts.document_count is 'The topic''s documents in the 24 hours before, or the watch''s new matches.';
comment on column alerts.source_count is 'The distinct sources of the topic''s documents in those hours.';
comment on column alerts.previous_count is 'The topic''s documents in the 24 hours before those.';

-- One row is an alert's way to one channel.
create or replace view deliveries as
select alert_id, channel, state, attempts, tried_at, error
from internal.deliveries;

comment on view deliveries is 'An alert''s way to one channel.';
comment on column deliveries.alert_id is 'The alert.';
comment on column deliveries.channel is 'The channel''s name in the settings.';
comment on column deliveries.state is 'waiting; sent; expired (not sent within a week); dropped (its subject was muted, removed, forgotten or merged into another alert''s).';
comment on column deliveries.attempts is 'How many times it was tried.';
comment on column deliveries.tried_at is 'When it was last tried, which for a sent one is when it was sent.';
comment on column deliveries.error is 'Why the last try failed; null once sent.';
