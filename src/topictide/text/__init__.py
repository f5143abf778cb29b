"""From documents to weighted tokens."""
