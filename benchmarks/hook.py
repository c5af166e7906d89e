"""How long the hook takes, and how much its copies take on disk."""

import itertools
import json
import random
import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.commands import against_python, seconds
from tests.git import IDENTITY, git
from tests.harness import HANDOFF, clean_environment


class Shop:
    """A repository with some committed files, and one session in it."""

    def __init__(self, scratch, files):
        self.folder, self.state = Path(scratch, "shop"), Path(scratch, "handoff")
        self.options = {"cwd": self.folder, "env": clean_environment() | {"XDG_STATE_HOME": scratch}}
        self.fill(".", files)
        (self.folder / ".github").mkdir()
        (self.folder / ".github/handoff.yml").write_text("commands: {deploy: [./deploy.sh]}")
        git(self.folder, "init")
        git(self.folder, "add", "-A")
        git(self.folder, *IDENTITY, "-c", "gc.auto=0", "commit", "-m", "Start")
        git(self.folder, "update-ref", "refs/remotes/origin/main", "HEAD")

    def fill(self, name, files):
        for number in range(files):
            (path := self.folder / f"{name}/{number // 100}/{number}.py").parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"number = {number}\n")

    def hook(self, event, command):
        call = {"session_id": "me", "cwd": str(self.folder), "hook_event_name": event, "tool_name": "Bash"}
        given = json.dumps(call | {"tool_input": {"command": command}}).encode()
        return seconds([f"{HANDOFF}-hook"], input=given, **self.options)

    def write(self, name, text):
        """Writes as the session. Returns the seconds that the hook took afterwards."""
        self.hook("PreToolUse", "./edit")
        (self.folder / name).write_text(text)
        return self.hook("PostToolUse", "./edit")


@contextmanager
def new_shop(files):
    with tempfile.TemporaryDirectory() as scratch:
        yield Shop(scratch, files)


def measure(files, targets):
    with new_shop(files) as shop:
        edits = (f"edit = {number}\n" for number in itertools.count())

        def judged():
            shop.write("0/0.py", next(edits))
            return shop.hook("PreToolUse", "git checkout -- 0/0.py")

        def with_new_work():
            (shop.folder / "0/1.py").write_text(next(edits))
            return shop.hook("PreToolUse", "pytest -q")

        name = f"{files:,} files:"
        against_python(f"{name} hook, after a write", lambda: shop.write("0/0.py", next(edits)), targets[1], rounds=20)
        against_python(f"{name} hook, judged and snapshotted", judged, targets[2], rounds=20)
        against_python(f"{name} hook, `ls`", lambda: shop.hook("PreToolUse", "ls"), targets[0])
        against_python(f"{name} hook, `pytest -q` with new work to copy", with_new_work, targets[1])
        against_python(f"{name} git status", lambda: seconds(["git", "status"], **shop.options))


def many_untracked(files=20_000):
    with new_shop(100) as shop:
        shop.fill("data", files)
        time.sleep(2)  # until then, the files are too new for their times to be trusted
        first = shop.hook("PreToolUse", "./edit")
        print(f"{files:,} untracked files: the first copy takes {first:.1f} s")
        for command, target in (("rm mine.txt", 3), ("rm mine.txt && make", None)):
            rounds = []
            for number in range(11):
                shop.write("mine.txt", str(number))
                status = seconds(["git", "status", "--untracked-files=all"], **shop.options)
                rounds.append((shop.hook("PreToolUse", command), status))
                (shop.folder / "mine.txt").unlink()
                shop.hook("PostToolUse", command)
            ours, status = map(statistics.median, zip(*rounds, strict=True))
            verdict = f"   target <= {target}{'' if ours <= target * status else '  MISSED'}" if target else ""
            figure = f"{ours / status:.1f} x git status ({ours * 1000:.0f} / {status * 1000:.0f} ms)"
            print(f"{files:,} untracked files: hook, `{command}`  {figure}{verdict}", flush=True)


def growing_log(copies=300):
    with new_shop(100) as shop:
        chance = random.Random(0)
        for size in [500_000] + [100] * (copies - 1):
            with (shop.folder / "run.log").open("a") as log:
                log.write(chance.randbytes(size).hex())
            shop.hook("PreToolUse", "pytest -q")
        used = sum(file.stat().st_blocks * 512 for file in shop.state.rglob("*")) / 1e6
        print(f"{copies} copies of a growing 1 MB log: {used:.1f} MB   target < 50{'' if used < 50 else '  MISSED'}")


def report():
    measure(100, targets=(4, 6, 12))
    measure(50_000, targets=(None, None, None))
    many_untracked()
    growing_log()
