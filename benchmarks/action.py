"""The calls that `handoff action` makes in a repository of 1,000 pull requests, and how long a job takes."""

import json
import os
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from benchmarks.app import row
from tests.fake_github import FakeGitHub
from tests.fake_github.api import WORKFLOW_QUOTA, workflows_of
from tests.fake_github.direct import without_sockets
from tests.harness import open_with_header
from tests.runner import fetch_action, run_step
from tests.week import APPROVALS, RECOMMENDED
from tests.workflow import Workflow

PULLS = 1000


@contextmanager
def busy_repository(open_count):
    """Under the recommended policy. Each open pull request has a plan, a handover, and a push since then."""
    with FakeGitHub() as gh, without_sockets(gh), tempfile.TemporaryDirectory() as folder:
        workflow, repo = Workflow(gh, Path(folder)), gh.add_repo("acme/shop", installation=None)
        gh.remaining[workflows_of(repo.id)] = 100 * WORKFLOW_QUOTA  # to get there at once
        repo.permissions["lead"] = "write"
        repo.commit("main", {".github/handoff.yml": RECOMMENDED + APPROVALS})
        for number in range(PULLS - open_count):
            old = open_with_header(repo, f"old-{number}", f"old-{number}")
            old.close()
            old.updated_at -= timedelta(days=7)
        pulls = []
        for number in range(open_count):
            text = f"WORK_ITEM_ID: job-{number}\nPREDECESSOR_WORK_ITEM: old-{800 + number}"
            plan = repo.open_issue(text, author="lead")
            pulls.append(repo.open_pull(f"claude/job-{number}", f"Closes #{plan.number}"))
            pulls[-1].comment("/handoff to Codex: carry on")
        workflow.sweep()
        for pr in pulls:
            pr.push()
        workflow.sweep()
        workflow.take()
        yield workflow, pulls[-1]


def billed_row(figure, ran, most):
    """An answer of "not modified" is a call, but is not billed."""
    assert not ran.said, ran.said
    billed = sum(call.billed for call in ran.calls)
    row(figure, f"{len(ran.calls)} calls, {billed} billed", f"<= {most}", billed <= most)


def hand_over(workflow, pr):
    pr.comment("/handoff to Claude as reviewer: check it")
    return workflow.settle()[0]


def from_a_bare_runner():
    """Seconds until the packages are installed from pip's index, and until the status is written."""
    with FakeGitHub() as gh, tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        folder, repo = Path(scratch), gh.add_repo("acme/shop")
        repo.commit("main", {".github/handoff.yml": RECOMMENDED})
        pr = repo.open_pull("claude/refund", "WORK_ITEM_ID: refund-api")
        (folder / "event.json").write_text(json.dumps(gh.deliveries[-1].payload))
        env = os.environ | {
            "RUNNER_TEMP": folder,
            "GITHUB_ACTION_PATH": fetch_action(folder / "action"),
            "GITHUB_EVENT_NAME": "pull_request",
            "GITHUB_EVENT_PATH": folder / "event.json",
            "GITHUB_REPOSITORY": repo.full_name,
            "GITHUB_API_URL": gh.url,
            "GITHUB_TOKEN": gh.workflow_token(repo),
        }
        gh.latency, start = 0.1, time.perf_counter()
        install = run_step("Install", env, folder)
        assert install.returncode == 0, install.stdout + install.stderr
        installed, running = time.perf_counter() - start, pool.submit(run_step, "Run", env, folder)
        while not (pr.status or running.done()):
            time.sleep(0.02)
        written = time.perf_counter() - start
        assert running.result().returncode == 0 and pr.status.state == "success", running.result()
        return installed, written


def report():
    with busy_repository(100) as (workflow, pr):
        sweep = workflow.sweep()
        assert not sweep.writes
        pr.push()
        (push,) = workflow.settle()
        own, lineage = len(push.calls) - len(push.listings), len(push.listings)
        row("Action: a push, with 1,000 pull requests and 100 open", f"{own} calls", "<= 10", own <= 10)
        row("Its lineage", f"{lineage} calls", "<= 5", lineage <= 5)
        billed_row("An idle sweep", sweep, 500)
        billed_row("A handover by comment", hand_over(workflow, pr), 40)
    with busy_repository(10) as (workflow, pr):
        billed_row("An idle sweep, with 10 open", workflow.sweep(), 100)
        billed_row("A handover by comment, and the board, with 10 open", hand_over(workflow, pr), 100)
    installed, written = map(statistics.median, zip(*(from_a_bare_runner() for _ in range(5)), strict=True))
    row(
        f"From a bare runner to the status ({installed:.1f} s to install)", f"{written:.1f} s", "<= 15 s", written <= 15
    )
