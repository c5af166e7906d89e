"""`make agents`: the hook and the MCP server inside the real Claude Code and Codex, against a scripted model."""
