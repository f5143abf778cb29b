"""The only code that touches DuckDB."""
