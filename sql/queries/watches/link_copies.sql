-- Give samples from outside the ids of the stored documents that they are copies of.
update internal.watch_examples as examples
set document_id = linked.copy_id
from (select watch_id, terms, min(copy_id) as copy_id from copies group by watch_id, terms) as linked
where examples.document_id is null and examples.watch_id = linked.watch_id and examples.terms = linked.terms
