-- One row is a stored document that has one of the wanted keys. Only the key columns are scanned.
select document_id from internal.documents semi join wanted using (key)
union
select document_id from internal.documents semi join wanted on documents.title_key = wanted.key
