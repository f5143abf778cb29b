-- Which topics drew the most likes?
with liked as (
    select topic_id, sum(likes) as likes, sum(dislikes) as dislikes from documents group by topic_id
)
select topic_id, title, likes, dislikes, document_count
from liked
join topics using (topic_id)
where likes > 0
order by likes desc, topic_id
limit 10
