-- One row is one of the sources that carried a listed topic most.
select topic_id, source, count(*) as document_count
from internal.counted($since, $until, $sources, $kept)
where source is not null and topic_id in (select unnest($topic_ids::bigint[]))
group by topic_id, source
qualify row_number() over (partition by topic_id order by count(*) desc, source) <= $count
order by topic_id, document_count desc, source
