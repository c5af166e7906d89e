"""Bringing work back from a saved diff."""
