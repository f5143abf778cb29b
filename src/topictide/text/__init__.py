"""From documents to weighted tokens. No database, no network."""
