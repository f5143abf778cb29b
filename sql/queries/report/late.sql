-- One row is one of the latest documents that were collected in the span but count before it.
select document_id, count(*) over () as late_count
from internal.counted(null, $since, $sources, $kept, $among)
where collected_at >= $since and collected_at < $until
order by counted_at desc, document_id
limit $count
