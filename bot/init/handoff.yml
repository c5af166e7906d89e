# Handoff's policy. It is read from the default branch. `handoff config check` validates it.
require_header: ["claude/*", "codex/*", "cursor/*", "copilot/*"]  # people's pull requests need no header
fail_on_stale: new-work                # "Update branch" and a clean rebase stay green
default_actions: [edit, commit, push]  # until a header says otherwise

# Commands that an agent may run only when it is granted the action:
# commands: {deploy: ["./deploy.sh"]}
