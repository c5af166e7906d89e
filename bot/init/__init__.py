"""`handoff init`: preparing a checkout for coding agents, undoing that, and checking it."""
