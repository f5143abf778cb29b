"""From files to documents. Each format gives tables, and one set of rules reads their rows."""
