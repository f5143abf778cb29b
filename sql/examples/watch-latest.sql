-- What are the three latest matches of each watch?
select watch, published_at, score, title, url
from watch_matches
join documents using (document_id)
qualify row_number() over (partition by watch order by counted_at desc nulls last, document_id desc) <= 3
order by watch, published_at desc
