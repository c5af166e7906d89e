"""The steps from a text to field values: characters, blocks, lines, runs, then values and lists."""
