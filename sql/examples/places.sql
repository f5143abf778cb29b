-- Which places do the most topics concern?
with mentions as (
    select unnest(places) as place, document_count from topics where document_count > 0
)
select place, count(*) as topic_count, sum(document_count) as document_count
from mentions
group by place
order by topic_count desc, place
limit 10
