-- Which source is most often first on a topic that others take up?
with firsts as (
    select arg_min(source, published_at) as source
    from documents
    where published_at is not null
    group by topic_id
    having count(distinct source) > 1
)
select source, count(*) as topic_count
from firsts
group by source
order by topic_count desc, source
limit 10
