-- One row is a wanted document, in time order. Languages that share a script share words, and a code.
select
    document_id,
    coalesce(duplicate_of, document_id) as original_id,
    topic_id,
    case language when 'zh' then 1 when 'bo' then 2 else 0 end as language
from internal.memberships
semi join wanted using (document_id)
join internal.documents using (document_id)
left join internal.tokens using (document_id)
order by counted_at nulls last, document_id
