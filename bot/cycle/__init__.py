"""The cycle: read at one commit, work, write back, read back."""
