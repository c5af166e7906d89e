# Handoff's policy. It is read from the default branch. `handoff config check` validates it.
require_header: ["claude/*", "codex/*", "cursor/*", "copilot/*"]  # people's pull requests need no header
default_id: branch                             # without a header, the branch names the work
fail_on_stale: unexpected                      # red only if someone pushed out of turn
default_actions: [edit, commit, push, rebase]  # until a header says otherwise
board: true                                    # one issue lists whose move it is

# Commands that an agent may run only when it is granted the action:
# commands: {deploy: ["./deploy.sh"]}
