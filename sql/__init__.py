"""Schema, migrations, views and queries."""
