-- One row is a topic in a day, week or month in which it has documents.
create or replace view topic_attention as
with periods as (
    select 'day' as period, * from internal.attention('day', null, null, null, null, null)
    union all
    select 'week', * from internal.attention('week', null, null, null, null, null)
    union all
    select 'month', * from internal.attention('month', null, null, null, null, null)
)
select period, period_start, topic_id, attention, text_count, source_count, sender_count
from periods;

comment on view topic_attention is 'A topic in a day, week or month in which it has documents.';
comment on column topic_attention.period is 'day, week or month.';
comment on column topic_attention.period_start is 'The period''s first day in the workspace''s zone; weeks start on Monday.';
comment on column topic_attention.topic_id is 'The topic that now holds the documents.';
comment on column topic_attention.attention is 'Its documents in the period, reprints included.';
comment on column topic_attention.text_count is 'The distinct texts among them.';
comment on column topic_attention.source_count is 'The distinct sources among them.';
comment on column topic_attention.sender_count is 'The distinct senders among them; 0 without an author column.';
