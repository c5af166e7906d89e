"""Keeping copies of uncommitted work, and bringing it back."""
