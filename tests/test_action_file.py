"""action.yml installs what `handoff action` imports and no more. `make action` runs all of it."""

import json
import re
import shutil
import sys
import venv
from importlib import metadata

import grimp

from bot.core.gate.commit_status import ACTION_JOB
from tests.conditions import job
from tests.runner import ACTION, PINS, ROOT, run_step
from tests.week import RECOMMENDED

INSTALLED = {pin.partition("==")[0] for pin in PINS}


def packages_of(modules):
    owners = metadata.packages_distributions()
    return {name.lower().replace("_", "-") for module in modules for name in owners.get(module, [])} - {"handoff-bot"}


def test_it_runs_on_the_marked_packages_alone_and_uses_each(gh, tmp_path):
    venv.create(home := tmp_path / "handoff-action/venv", symlinks=True)
    site = next(home.glob("lib/*/site-packages"))
    for package in map(metadata.distribution, INSTALLED):
        for name in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            (site / name).symlink_to(package.locate_file(name))
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    (site / "report.pth").write_text(report)
    for name in ("bot", "click"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('imported from the job')")

    repo = gh.add_repo("acme/shop")
    repo.commit("main", {".github/handoff.yml": f"{RECOMMENDED}language: ja\n"})
    pr = repo.open_pull("claude/refund", "WORK_ITEM_ID: refund-api")
    (event := tmp_path / "event.json").write_text(json.dumps(gh.deliveries[-1].payload))
    env = {
        "RUNNER_TEMP": tmp_path,
        "PYTHONPATH": tmp_path,
        "GITHUB_ACTION_PATH": ROOT,
        "GITHUB_EVENT_NAME": "pull_request",
        "GITHUB_EVENT_PATH": event,
        "GITHUB_REPOSITORY": repo.full_name,
        "GITHUB_API_URL": gh.url,
        "GITHUB_TOKEN": gh.workflow_token(repo),
    }
    done = run_step("Run", env, tmp_path)
    assert (done.returncode, pr.status and pr.status.state) == (0, "success"), done.stdout + done.stderr

    # The code may import more on paths that this run did not take.
    graph = grimp.build_graph("bot", include_external_packages=True, exclude_type_checking_imports=True, cache_dir=None)
    assert packages_of({*done.stderr.split(), *graph.find_upstream_modules("bot.cli.action")}) == INSTALLED


def test_too_old_a_python_gets_one_line(tmp_path):
    (programs := tmp_path / "bin").mkdir()
    for name in ("rm", "mkdir"):
        (programs / name).symlink_to(shutil.which(name))
    old = f'#!/bin/sh\nexec "{sys.executable}" -c "import sys; sys.version_info = (3, 10); $3"\n'
    (programs / "python3").write_text(old)
    (programs / "python3").chmod(0o755)
    done = run_step("Install", {"PATH": programs, "RUNNER_TEMP": tmp_path}, tmp_path)
    assert (done.returncode, done.stderr) == (1, "")
    assert re.fullmatch(r"::error.*Python 3\.11 or later.*\n", done.stdout)


def test_no_expression_reaches_a_shell():
    assert ["${{" in step["run"] for step in ACTION["runs"]["steps"]] == [False, False]


def test_the_workflows_job_has_the_name_that_is_left_out_of_a_commits_checks():
    assert job()["name"] == ACTION_JOB
