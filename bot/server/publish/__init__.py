"""What the App writes on a pull request. Nothing here knows why the job runs."""
