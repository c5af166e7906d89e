"""The gate: from a header and live state to a verdict."""
