-- One row: the documents that meet every condition that is given.
with names as (
    select $source::varchar as name
    union
    select name from internal.sources where location = $source
)
select list(document_id)
from internal.documents
where (len($ids::bigint[]) = 0 or document_id in (select unnest($ids::bigint[])))
    and ($source is null or source in (from names) or origin in (from names))
    and ($file::varchar is null or origin = $file)
    and ($run_id::bigint is null or run_id = $run_id)
