"""The database: a queue, an index and an audit log. No verdict depends on it."""
