-- One row is a watch, with its latest matches in the span and its count up to the span's end.
with matched as (
    select watch, document_id, counted_at, $since is null or moment >= epoch($since::timestamptz) as is_present
    from watch_matches
    join internal.counted(null, $until, $sources, $kept, $among) using (document_id)
)
select
    name,
    count(*) filter (is_present) as match_count,
    count(document_id) as total_count,
    coalesce((list(document_id order by counted_at desc, document_id) filter (is_present))[:$count], [])
        as document_ids
from internal.watches
left join matched on watch = name
group by name
order by match_count desc, name
