-- One row is a present match of a watch, whose words have not changed since it was tracked.
select document_id
from internal.watch_matches
join internal.memberships using (document_id)
where watch_id = $id and score > 0 and revision <= $tracked
