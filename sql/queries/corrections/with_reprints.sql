-- One row: these documents, with their originals and reprints.
select list(document_id)
from internal.memberships
where coalesce(duplicate_of, document_id) in (
    select coalesce(duplicate_of, document_id)
    from internal.memberships
    where document_id in (select unnest($ids::bigint[]))
)
