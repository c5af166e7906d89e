"""What a job does. Start with `refresh`."""
