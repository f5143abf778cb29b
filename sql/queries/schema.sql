-- One row is a column of a public view.
select
    views.view_name,
    views.comment as view_comment,
    columns.column_name,
    columns.data_type,
    columns.comment
from duckdb_views() as views
join duckdb_columns() as columns on columns.table_oid = views.view_oid
where views.schema_name = 'main' and not views.internal
order by views.view_name, columns.column_index
