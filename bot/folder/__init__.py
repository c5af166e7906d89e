"""The guard for a working tree that several agents share."""
