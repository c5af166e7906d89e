"""The GitHub App: routes, set-up, jobs and storage."""
