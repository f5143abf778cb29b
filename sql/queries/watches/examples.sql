-- One row is a sample or a marked document of a wanted watch.
select watch_id, is_right, terms, weights, document_id
from internal.watch_examples
semi join wanted using (watch_id)
order by all
