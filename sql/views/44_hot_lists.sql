-- One row is a topic in the hot list of a report, as it was then.
create or replace view hot_lists as
select
    report_id, run_id, is_scheduled, period, period_start, start_at, end_at, written_at,
    rank, topic_id, title, attention, heat, burst
from internal.hot_lists
join internal.reports using (report_id);

comment on view hot_lists is 'A topic in the hot list of a report, as it was then; later merges do not change it.';
comment on column hot_lists.report_id is 'Counts from 1.';
comment on column hot_lists.run_id is 'The run that wrote the report, or the last one before it.';
comment on column hot_lists.is_scheduled is 'True for a scheduled report, false for a run''s own.';
comment on column hot_lists.period is 'day, week, month, all, range or since.';
comment on column hot_lists.period_start is 'The first day that the report covers; null for all.';
comment on column hot_lists.start_at is 'The first moment that it covers; null for all.';
comment on column hot_lists.end_at is 'The moment after the last that it covers; null for all.';
comment on column hot_lists.written_at is 'When it was written.';
comment on column hot_lists.rank is 'The topic''s place in it.';
comment on column hot_lists.topic_id is 'The topic''s id then; topics.merged_into says where it is now.';
comment on column hot_lists.title is 'The title that the report showed.';
comment on column hot_lists.attention is 'Its documents in the period, then.';
comment on column hot_lists.heat is 'Its heat, then.';
comment on column hot_lists.burst is 'Its burst score, then.';
