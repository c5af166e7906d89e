"""The pinned cycle: read files at one commit, do the work, push the results, and confirm that they arrived."""
