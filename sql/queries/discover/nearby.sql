-- One row is a settled original that still has its tokens, and how near in time it is to the arriving ones.
create or replace temp table nearby as
with middle as (
    select median(epoch(counted_at)) as seconds from internal.documents semi join arriving using (document_id)
)
select
    document_id,
    memberships.topic_id,
    memberships.is_seed,
    row_number() over (
        order by abs(epoch(counted_at) - (select seconds from middle)) nulls last, document_id desc
    ) <= $limit as is_recent
from internal.memberships
join internal.documents using (document_id, revision)
where memberships.duplicate_of is null
    and (memberships.is_seed or document_id not in (select document_id from internal.documents where text is null))
