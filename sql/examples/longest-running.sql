-- Which topics have run longest?
select topic_id, title, document_count, last_at::date - first_at::date as days
from topics
where document_count >= 5 and first_at is not null and not is_routine
order by days desc, topic_id
limit 10
