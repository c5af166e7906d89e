"""The HTTP routes and the set-up pages."""
