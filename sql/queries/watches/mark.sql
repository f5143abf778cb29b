-- Settle whether the stored documents among some examples match their watches.
merge into internal.watch_matches as matches
using (select distinct watch_id, document_id::bigint as document_id from batch where document_id is not null) as marks
on matches.watch_id = marks.watch_id and matches.document_id = marks.document_id
when matched then update set score = $score, is_marked = true
when not matched then insert values (marks.watch_id, marks.document_id, $score, null, true)
