-- One row is a document to cluster.
select
    document_id,
    documents.external_id,
    counted.topic_id,
    counted.counted_on as day,
    counted.source,
    documents.title,
    left(documents.text, 500) as opening,
    epoch(counted.counted_at) / 86400 as days
from internal.counted($since, $until, $sources, $kept, $among) as counted
join internal.documents using (document_id)
where documents.text is not null
order by counted.counted_at nulls last, document_id
limit $limit
