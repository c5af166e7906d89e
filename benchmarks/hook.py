"""How long the hook takes, in bare Python starts."""

import itertools
import json
import tempfile
from pathlib import Path

from benchmarks.commands import against_python, seconds
from tests.git import IDENTITY, git
from tests.harness import HANDOFF, clean_environment


def measure(files, targets):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "shop")
        for number in range(files):
            (path := folder / f"{number // 100}/{number}.py").parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"number = {number}\n")
        (folder / ".github").mkdir()
        (folder / ".github/handoff.yml").write_text("commands: {deploy: [./deploy.sh]}")
        git(folder, "init")
        git(folder, "add", "-A")
        git(folder, *IDENTITY, "-c", "gc.auto=0", "commit", "-m", "Start")
        git(folder, "update-ref", "refs/remotes/origin/main", "HEAD")
        options = {"cwd": folder, "env": clean_environment() | {"XDG_STATE_HOME": scratch}}
        edits = itertools.count()

        def hook(event, command):
            call = {"session_id": "me", "cwd": str(folder), "hook_event_name": event, "tool_name": "Bash"}
            given = json.dumps(call | {"tool_input": {"command": command}}).encode()
            return seconds([f"{HANDOFF}-hook"], input=given, **options)

        def judged():
            """There is new work each time, so each time a snapshot is stored."""
            hook("PreToolUse", "./edit")
            (folder / "0/0.py").write_text(f"edit = {next(edits)}\n")
            hook("PostToolUse", "./edit")
            return hook("PreToolUse", "git checkout -- 0/0.py")

        name = f"{files:,} files:"
        against_python(f"{name} hook, judged and snapshotted", judged, targets[1], rounds=20)
        against_python(f"{name} hook, `ls`", lambda: hook("PreToolUse", "ls"), targets[0])
        against_python(f"{name} hook, `pytest -q`", lambda: hook("PreToolUse", "pytest -q"), targets[0])
        against_python(f"{name} git status", lambda: seconds(["git", "status"], **options))


def report():
    measure(100, targets=(4, 12))
    measure(50_000, targets=(None, None))
