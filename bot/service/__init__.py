"""What the App and the command line share."""
