"""The parts behind `snapshots` and `restore`."""
