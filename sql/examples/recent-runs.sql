-- What did the last ten runs collect?
select run_id, started_at, finished_at - started_at as took, state, new_count, updated_count, rejected_count
from runs
order by run_id desc
limit 10
