-- One row is one of the best matches. A reprint is left out when its original matches too.
with best as (
    select document_id, topic_id, score
    from hits
    join internal.memberships using (document_id)
    where duplicate_of is null or duplicate_of not in (select document_id from hits)
    order by score desc, document_id desc
    limit $limit
)
select document_id, best.topic_id, best.score, counted_on as day, source, url, title, text
from best
join internal.documents using (document_id)
order by best.score desc, document_id desc
