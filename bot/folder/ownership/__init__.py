"""Which session made each uncommitted change."""
