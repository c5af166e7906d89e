# Copy to .github/handoff-context.yml, then commit and push.
# `handoff cycle prepare` prints these files in this order. Paths and patterns start at the repository's root.

# What the repository is for.
entry:
  - README.md

# Where the work stands, and what comes next.
state:
  - ops/state.md

# What binds every participant.
rules:
  - ops/rules/*.md

# Read only for those named by `prepare --with NAME`.
participants:
  judge:
    - roles/judge/*.md
  critic:
    - roles/critic/*.md

# Past results. Read only when named by `prepare --record PATH`.
records:
  - records/**
