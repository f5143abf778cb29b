update internal.documents
set text = null, description = null
where document_id in (from expired);

update internal.tokens
set term_ids = [], weights = [], counts = [], places = []
where document_id in (from expired);
