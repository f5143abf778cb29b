-- One row is one of the first reprints of these documents, with the number of all that its original has.
select document_id, duplicate_of, count(*) over (partition by duplicate_of) as reprint_count
from internal.memberships
where duplicate_of in (select unnest($ids::bigint[]))
qualify row_number() over (partition by duplicate_of order by document_id) <= $count
order by document_id
