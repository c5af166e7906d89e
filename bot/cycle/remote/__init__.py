"""The tree of a cycle that runs with no clone, over GitHub's REST routes."""
