-- One row is a topic that holds documents, with their numbers, which start from $first. Largest first.
with members as (
    select topic_id, list(document_id - 1 + $first order by document_id) as documents
    from internal.memberships
    group by topic_id
)
select topic_id, title, coalesce(keywords, []) as keywords, summary, first_at, last_at, documents
from topics
join members using (topic_id)
order by document_count desc, topic_id
