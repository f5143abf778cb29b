-- One row is a topic in a period in which it has documents.
create or replace view topic_heat as
with periods as (
    select 'day' as period, * from internal.heat('day', null, null, null, null, null)
    union all
    select 'week', * from internal.heat('week', null, null, null, null, null)
    union all
    select 'month', * from internal.heat('month', null, null, null, null, null)
    union all
    select 'all', * from internal.heat('all', null, null, null, null, null)
)
select
    period, period_start, topic_id, heat, rank, set_apart, attention, period_count,
    text_count, source_count, sender_count, likes, dislikes, first_at, last_at
from periods;

comment on view topic_heat is 'A topic in a period in which it has documents.';
comment on column topic_heat.period is 'day, week, month or all.';
comment on column topic_heat.period_start is 'The period''s first day in the workspace''s zone; null for all.';
comment on column topic_heat.topic_id is 'The topic that now holds the documents.';
comment on column topic_heat.heat is 'attention / (period_count * log10(max(days, 10))): the days that its documents span, without the earliest and latest twentieth.';
comment on column topic_heat.rank is 'Its place by heat, then by id; null if set apart.';
comment on column topic_heat.set_apart is 'Why it has no rank: muted, routine or one sender.';
comment on column topic_heat.attention is 'Its documents in the period, reprints included.';
comment on column topic_heat.period_count is 'All documents in the period.';
comment on column topic_heat.text_count is 'The distinct texts among its documents in the period.';
comment on column topic_heat.source_count is 'The distinct sources among them.';
comment on column topic_heat.sender_count is 'The distinct senders among them; 0 without an author column.';
comment on column topic_heat.likes is 'The sum of their likes, where the data has them.';
comment on column topic_heat.dislikes is 'The sum of their dislikes, where the data has them.';
comment on column topic_heat.first_at is 'When its first dated document in the period counts.';
comment on column topic_heat.last_at is 'When its last dated document in the period counts.';
