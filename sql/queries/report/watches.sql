-- One row is a watch, with its latest matches in the span.
with matched as (
    select watch, document_id, counted_at
    from watch_matches
    join internal.counted($since, $until, $sources, $kept) using (document_id)
)
select
    watch as name,
    count(document_id) as match_count,
    any_value(watches.match_count) as total_count,
    coalesce(
        (list(document_id order by counted_at desc, document_id) filter (document_id is not null))[:$count], []
    ) as document_ids
from watches
left join matched using (watch)
group by watch
order by count(document_id) desc, watch
