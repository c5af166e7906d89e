"""What the words in an action list mean."""
