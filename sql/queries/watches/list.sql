-- One row is a watch, put briefly.
select
    watch,
    concat_ws(
        '; ',
        nullif(sample_count, 0) || case when sample_count = 1 then ' sample' else ' samples' end,
        'topic ' || topic_id,
        list_aggregate(keywords, 'string_agg', ' or '),
        'with ' || list_aggregate(required, 'string_agg', ' and '),
        'without ' || list_aggregate(excluded, 'string_agg', ' or ')
    ) as follows,
    match_count as matches,
    mark_count as marks,
    last_at::date as latest
from watches
order by watch
