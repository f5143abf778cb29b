-- One row is a table whose rows each belong to a document.
select table_name
from duckdb_columns()
semi join duckdb_tables() using (table_oid)
where schema_name = 'internal' and column_name = 'document_id'
