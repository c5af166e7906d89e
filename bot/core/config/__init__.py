"""The policy file and the context file, and the risk that a policy gives a change."""
