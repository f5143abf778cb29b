-- One row is a topic, thread, source or language with its documents; for each topic, if any are given.
with documents as (
    select
        counted.*,
        case $by
            when 'topic' then topic_id::varchar
            when 'thread' then thread_id::varchar
            when 'source' then source
            when 'language' then language
        end as name
    from internal.counted($since, $until, $sources, $kept, $among) as counted
    left join (select document_id, language from internal.tokens where $by = 'language') using (document_id)
    where topic_id in (select unnest($topic_ids::bigint[])) or $topic_ids is null
)
select
    case when $topic_ids is not null then topic_id end as of_topic,
    name,
    list(document_id) as document_ids,
    min(counted_at) as first_at,
    max(counted_at) as last_at
from documents
where name is not null
group by of_topic, name
order by count(*) desc, first_at, name
