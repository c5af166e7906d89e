"""The GitHub Action: `reconcile` for one event of a workflow, with no server and nothing kept between runs."""
