"""What the `handoff folder` commands do."""
