"""From tokens to topics. No database, no network."""
