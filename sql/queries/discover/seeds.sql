-- Choose again the seeds of the topics that changed: a fixed pseudo-random sample of their originals,
-- so that seeds cover a story's whole life and few change when it grows.
with chosen as (
    select
        memberships.document_id,
        duplicate_of is null and dropped.document_id is null and row_number() over (
            partition by topic_id
            order by duplicate_of is not null or dropped.document_id is not null,
                memberships.document_id * 2654435761 % 4294967296
        ) <= $seeds as is_seed
    from internal.memberships
    -- Retention leaves tokens only to the seeds of its day.
    left join (select document_id from internal.documents where text is null) as dropped
        on dropped.document_id = memberships.document_id and not memberships.is_seed
    where topic_id in (select topic_id from internal.topics where changed_write > $after)
)
update internal.memberships
set is_seed = chosen.is_seed
from chosen
where memberships.document_id = chosen.document_id and memberships.is_seed != chosen.is_seed
