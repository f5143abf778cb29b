-- One row is a watch, put briefly.
select
    watch as "Watch",
    concat_ws(
        '; ',
        nullif(sample_count, 0) || case when sample_count = 1 then ' sample' else ' samples' end,
        'topic ' || topic_id,
        list_aggregate(keywords, 'string_agg', ' or '),
        'with ' || list_aggregate(required, 'string_agg', ' and '),
        'without ' || list_aggregate(excluded, 'string_agg', ' or ')
    ) as "Follows",
    match_count as "Matches",
    mark_count as "Marks",
    last_at::date as "Latest"
from watches
order by watch
