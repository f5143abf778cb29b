-- One row is a wanted document, with what a list of results shows of it.
select document_id, counted_on as day, source, url, title, text
from internal.documents
semi join wanted using (document_id)
