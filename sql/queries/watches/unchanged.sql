-- One row is a present match of a wanted watch, whose words have not changed since it was tracked.
select watch_id, document_id
from internal.watch_matches
semi join watched using (watch_id)
join internal.documents using (document_id)
where score > 0 and revision <= $tracked
