-- One row is a topic in a day, week or month in which it has documents.
create or replace view topic_burst as
with numbered as (
    select
        period, period_start, topic_id, attention,
        case period
            when 'day' then period_start - date '0001-01-01'
            when 'week' then (period_start - date '0001-01-01') // 7
            else 12 * year(period_start) + month(period_start)
        end as period_number
    from topic_attention
),

totals as (
    select
        period,
        period_start,
        sum(attention) as period_count,
        sum(sum(attention)) over (
            partition by period order by period_number range between internal.past_periods() preceding and 1 preceding
        ) as past_count
    from numbered
    group by period, period_start, period_number
),

pasts as (
    select
        period, period_start, topic_id, attention,
        coalesce(sum(attention) over (
            partition by period, topic_id order by period_number
            range between internal.past_periods() preceding and 1 preceding
        ), 0) as past_attention
    from numbered
)

select
    period, period_start, topic_id, attention,
    past_attention * period_count / past_count as expected,
    internal.burst(attention, period_count, past_attention, past_count) as burst
from pasts
join totals using (period, period_start);

comment on view topic_burst is 'A topic in a day, week or month, against its own past.';
comment on column topic_burst.period is 'day, week or month.';
comment on column topic_burst.period_start is 'The period''s first day in the workspace''s zone.';
comment on column topic_burst.topic_id is 'The topic that now holds the documents.';
comment on column topic_burst.attention is 'Its documents in the period.';
comment on column topic_burst.expected is 'What it would have at its share of the seven periods before.';
comment on column topic_burst.burst is 'Attention above expected, in standard deviations; null if those periods are empty.';
