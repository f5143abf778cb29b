update internal.terms
set document_count = terms.document_count + changes.document_count
from changes
where terms.term_id = changes.term_id
