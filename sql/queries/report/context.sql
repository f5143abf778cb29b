-- One row: the documents that pass the filters, around the period and in none.
select
    min(counted_on) as first_day,
    coalesce(max(counted_on) filter (counted_at <= now()), max(counted_on)) as last_day,
    count(*) filter (counted_at is null) as undated_count,
    count(*) filter (counted_at > now() and counted_at >= $until::timestamptz) as future_count,
    count(*) filter (moment >= epoch($previous_since::timestamptz) and moment < epoch($since::timestamptz))
        as previous_count
from internal.counted(null, null, $sources, $kept, $among)
