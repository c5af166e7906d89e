"""When jobs run: the worker process, retries, and upkeep."""
