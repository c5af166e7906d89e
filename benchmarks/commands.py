"""How long the command line takes, in bare Python starts."""

import compileall
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bot
from tests.git import IDENTITY, git
from tests.harness import HANDOFF, clean_environment, header

BARE_PYTHON = [sys.executable, "-c", "pass"]


def seconds(command, **options):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, **options)
    return time.perf_counter() - start


def against_python(name, run, target=None, rounds=30):
    """`run` returns seconds. Runs alternate with bare starts, so that both see the same machine."""
    compileall.compile_dir(Path(bot.__file__).parent, quiet=1)  # as an installed package is
    ours, bare = map(statistics.median, zip(*((run(), seconds(BARE_PYTHON)) for _ in range(rounds)), strict=True))
    verdict = f"   target <= {target}{'' if ours <= target * bare else '  MISSED'}" if target else ""
    print(f"{name:62}{ours / bare:6.1f} x ({ours * 1000:.0f} / {bare * 1000:.0f} ms){verdict}", flush=True)


def report():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "clone")
        git(scratch, "init", "--bare", "remote.git")
        git(scratch, "clone", "remote.git", "clone")
        git(folder, *IDENTITY, "commit", "--allow-empty", "-m", "Start")
        git(folder, "push", "origin", "HEAD")
        (folder / "handoff.md").write_text(header(git(folder, "rev-parse", "HEAD")))
        options = {"cwd": folder, "env": clean_environment() | {"HANDOFF_STATE_DIR": scratch}}
        against_python("handoff --help", lambda: seconds([HANDOFF, "--help"], **options))
        check = [HANDOFF, "check", "--header", "handoff.md"]
        against_python("handoff check --header, local remote", lambda: seconds(check, **options), target=20)

        (folder / ".github").mkdir()
        (folder / ".github/handoff.yml").write_text("roles: {reviewer: {may: [review]}}")
        git(folder, "add", ".github")
        git(folder, *IDENTITY, "commit", "-m", "Add a policy")
        git(folder, "push", "origin", "HEAD")
        (folder / "handoff.md").write_text(header(git(folder, "rev-parse", "HEAD")))
        against_python("The same, with a policy file", lambda: seconds(check, **options), target=20)
