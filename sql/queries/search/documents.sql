-- One row is a match on the page asked for. A reprint is left out when its original matches too.
with listed as (
    select document_id, topic_id, thread_id, score, epoch(counted_at) as moment
    from hits
    join internal.memberships using (document_id)
    join internal.documents using (document_id)
    where $with_reprints or duplicate_of is null or duplicate_of not in (select document_id from hits)
)
select document_id, topic_id, thread_id, score, count(*) over () as listed_count
from listed
order by
    case $order when 'best' then -score when 'latest' then -moment else moment end nulls last,
    case $order when 'earliest' then document_id else -document_id end
limit $limit offset $offset
