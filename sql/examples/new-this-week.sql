-- Which topics began in the last seven days?
select topic_id, title, document_count, first_at
from topics
where first_at::date > (select max(counted_on) - 7 from documents) and not is_routine
order by document_count desc, topic_id
limit 10
