"""The only place that talks to GitHub. It returns the core's types."""
