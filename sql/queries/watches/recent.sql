-- One row is one of the last $count documents up to a revision.
select document_id, revision
from internal.memberships
where revision <= $upto
order by revision desc
limit $count
