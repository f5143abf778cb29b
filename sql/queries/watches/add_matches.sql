-- Store the matches that are new.
insert into internal.watch_matches
select watch_id, document_id, score, $run_id, false
from found
anti join internal.watch_matches using (watch_id, document_id)
