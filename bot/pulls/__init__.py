"""Reading a pull request and judging it, for the App and the command line alike. Nothing here writes."""
