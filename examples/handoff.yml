# Save as .github/handoff.yml, and check it with `handoff config check`.
mode: observe # delete this line once the verdicts look right

roles:
  implementer: { may: [edit, commit, push] }
  reviewer: { may: [review] }

risk:
  low: ["docs/**"]
  standard: ["*", "!docs/**"]
  high: ["migrations/**", ".github/**"]
