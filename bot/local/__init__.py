"""Access to this machine: running git, identifying the session, and keeping state on disk."""
