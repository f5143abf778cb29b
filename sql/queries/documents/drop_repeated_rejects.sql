-- Removes the rejects of earlier runs that the batch repeats.
delete from internal.rejects
using batch
where rejects.run_id < $run_id
    and rejects.source is not distinct from $source
    and rejects.place = batch.place
    and rejects.reason = batch.reason
