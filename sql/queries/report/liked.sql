-- One row is a much-liked document.
select document_id
from internal.counted($since, $until, $sources, $kept, $among)
anti join (select topic_id from internal.topic_labels where is_muted) using (topic_id)
where likes >= $least
order by likes desc, document_id
limit $count
