# Keeps the `handoff` status up to date. Require that status, not this job.
name: Handoff

on:
  pull_request:
    types: [opened, reopened, synchronize, edited, closed]
  pull_request_review:
    types: [submitted, edited, dismissed]
  issue_comment:
    types: [created, edited, deleted]
  issues:
    types: [opened, reopened, edited, closed, deleted]
  merge_group:
    types: [checks_requested]
  push:
    branches: ["**"]
    paths: [.github/handoff.yml]
  schedule:
    - cron: "23 */6 * * *" # catches up on forks and the board, for about 120 minutes a month
  workflow_dispatch:

permissions: {}

jobs:
  handoff-action:
    name: Update status (do not require this job) # Handoff knows its own job by this name
    runs-on: ubuntu-slim
    timeout-minutes: 10
    permissions:
      contents: read # branches, commits and the policy
      statuses: write # the handoff status
      pull-requests: write # the summary, replies and reactions
      issues: write # answers on plans, and the board
      checks: read # state evidence
      actions: read # which workflow ran a check
    concurrency:
      group: handoff-${{ github.event.pull_request.number || github.event.issue.number || github.event.merge_group.head_sha || 'sweep' }}
      cancel-in-progress: false
    steps:
      - id: handoff
        uses: OWNER/REPO@REF
    # A skipped job is not billed. A comment, a review or an issue starts one only if its text, before or after an
    # edit, has a word that a command or a header needs.
    if: >-
      github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' || github.event_name == 'merge_group'
      || (github.event_name == 'push' && github.ref_name == github.event.repository.default_branch)
      || (github.event_name == 'pull_request' && (github.event.action != 'edited' || github.event.changes.body || github.event.changes.base))
      || (github.event_name == 'issues' && github.event.action != 'edited' && github.event.issue.comments > 0)
