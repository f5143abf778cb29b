-- One row is a match of a watch.
with chosen as (
    select document_id, score, is_confirmed
    from watch_matches
    join internal.documents using (document_id)
    where watch = $name
    order by
        case $order when 'best' then -score when 'weakest' then score end,
        counted_at desc nulls last,
        document_id desc
    limit $limit offset $offset
)
select document_id, score, is_confirmed, counted_on as day, topic_id, title, text, url
from chosen
join documents using (document_id)
order by
    case $order when 'best' then -score when 'weakest' then score end,
    counted_at desc nulls last,
    document_id desc
