# Save as .github/handoff.yml, and check it with `handoff config check`.
mode: observe # delete this line once the verdicts look right

require_header: ["claude/*", "codex/*", "cursor/*", "copilot/*"]
fail_on_stale: new-work
default_actions: [edit, commit, push]

roles:
  implementer: { may: [edit, commit, push] }
  reviewer: { may: [review] }

risk:
  low: ["docs/**"]
  standard: ["*", "!docs/**"]
  high: ["migrations/**", ".github/**"]
