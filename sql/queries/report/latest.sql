-- One row: the last day that has documents, and how many its day and its week hold.
with counted as (
    select counted_on from internal.counted($since, $until, $sources, $kept)
),

latest as (
    select max(counted_on) as last_day from counted
)

select
    any_value(last_day) as last_day,
    count(*) filter (counted_on = last_day) as day,
    count(*) filter (counted_on >= internal.period_start('week', last_day)) as week,
    count(counted_on) as dated_count,
    count(*) as document_count
from counted, latest
