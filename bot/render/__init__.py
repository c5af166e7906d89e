"""The core's results as Markdown."""
