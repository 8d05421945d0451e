"""Windows, incidents and pages, kept in SQLite or PostgreSQL."""
