"""What the hook does with a tool call, and what it answers."""
