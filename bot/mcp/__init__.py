"""The MCP server: the same calls as the command line, as tools."""
