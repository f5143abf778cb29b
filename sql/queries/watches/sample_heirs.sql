-- One row is a watch whose samples have all been forgotten, with its best match that still has tokens.
with orphans as (
    select watch_id
    from internal.watches
    where kind = 'samples' and watch_id not in (select watch_id from internal.watch_examples where is_right)
)
select watch_id, arg_max(document_id, (score, -document_id)) as document_id
from internal.watch_matches
semi join orphans using (watch_id)
semi join internal.tokens using (document_id)
where score > 0
group by watch_id
