"""This machine: git, the session, and state on disk."""
