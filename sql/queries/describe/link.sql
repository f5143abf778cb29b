-- Stores each found pair of topics once.
insert into internal.links
select
    least(topic_id, related_topic_id) as lower_id,
    greatest(topic_id, related_topic_id) as higher_id,
    least(max(similarity), 1)
from found
group by lower_id, higher_id
order by lower_id, higher_id
