"""Work that is waiting, and how it gets to a worker."""
