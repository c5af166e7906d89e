"""From a text to a header and back, and which header is in force."""
