-- One row: the latest standing correction that builds on this one.
select max(later.correction_id)
from internal.corrected as later
join internal.corrected as this using (document_id)
where this.correction_id = $id and later.correction_id > $id
