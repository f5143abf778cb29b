-- Adds one document for each row of the batch.
insert into internal.documents by name
select
    batch.* exclude (counted_on),
    $run_id as run_id,
    now() as collected_at,
    coalesce(batch.counted_on::timestamptz, published_at, case when $undated_count_now then now() end) as counted_at,
    counted_at::date as counted_on
from batch
