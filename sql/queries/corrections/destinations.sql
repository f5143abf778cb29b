-- One row is another topic with a text that shares rare key terms with the chosen documents, the closest first.
with chosen as (
    select document_id, coalesce(duplicate_of, document_id) as original_id, topic_id
    from internal.memberships
    where document_id in (select unnest($document_ids::bigint[]))
        or thread_id in (select unnest($thread_ids::bigint[]))
        or topic_id = $topic_id
),
uses as (
    select unnest(key_terms) as term_id
    from internal.memberships
    where document_id in (select original_id from chosen)
),
wanted as (
    select term_id, count(*) * ln((select count(*) + 1 from internal.memberships) / document_count) as weight
    from uses
    join internal.terms using (term_id)
    group by term_id, document_count
),
texts as (
    select topic_id, sum(weight) as score
    from (select document_id, topic_id, unnest(key_terms) as term_id from internal.memberships)
    join wanted using (term_id)
    where topic_id not in (select topic_id from chosen)
    group by topic_id, document_id
)
select topic_id
from texts
group by topic_id
order by max(score) * ln(10 + count(*)) desc, topic_id
limit $limit
