"""The database: opening, migrating and publishing it, and storing and forgetting documents."""
