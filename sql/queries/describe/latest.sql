-- One row is a wanted group, with its latest original and the key terms of that text.
with latest as (
    select group_id, document_id, coalesce(duplicate_of, document_id) as original_id
    from wanted
    join internal.memberships using (document_id)
    join internal.documents using (document_id)
    qualify row_number() over (
        partition by group_id
        order by text is null, duplicate_of is not null, counted_at desc, document_id desc
    ) = 1
)
select latest.group_id, latest.document_id, coalesce(originals.key_terms, []) as key_terms
from latest
left join internal.memberships as originals on originals.document_id = original_id
order by latest.document_id
