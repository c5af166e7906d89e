"""The `handoff` command. Logic lives in the layers below."""
