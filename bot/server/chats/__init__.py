"""The remote MCP server, for chats with no shell and no clone. Nothing imports it while it is off."""
