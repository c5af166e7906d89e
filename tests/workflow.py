"""A repository's workflow, against the fake GitHub: each event runs `handoff action` with a new token and no state."""

import json
import subprocess
from typing import NamedTuple

from click.testing import CliRunner

from bot.cli.main import main
from bot.pulls.linked import claim_at
from tests.conditions import starts_job
from tests.fake_github import clock
from tests.fake_github.routing import REPO
from tests.harness import HANDOFF, clean_environment


class Ran(NamedTuple):
    code: int
    log: str
    output: str
    summary: str
    calls: list

    @property
    def writes(self):
        return [call for call in self.calls if call.method != "GET"]

    @property
    def listings(self):
        """The calls for lineage: lists of pull requests and of issues."""
        return [call for call in self.calls if call.route in (f"{REPO}/pulls", f"{REPO}/issues")]

    @property
    def said(self):
        """The lines that the runner takes for commands."""
        return [line for line in self.log.splitlines() if line.strip().startswith("::") or "##[" in line]


class Workflow:
    """A front end for `tests.week`. Runs take place one at a time, and only inside `settle`, `run` and `sweep`."""

    def __init__(self, gh, folder):
        self.gh, self.folder = gh, folder
        gh.slug, gh.runs = "github-actions", []

    def take(self):
        """The events so far that start the workflow, each as its name and payload."""
        events, self.gh.runs = self.gh.runs, []
        return [event for event in events if starts_job(*event)]

    def settle(self):
        runs = [self.run(*event) for event in self.take()]
        assert [ran.log for ran in runs if ran.code] == []
        return runs

    def sweep(self):
        """Lets some time pass first."""
        clock.skip(15)
        ran = self.run("schedule", {"schedule": "17 * * * *"})
        assert ran.code == 0, ran.log
        return ran

    def run(self, name, payload, permissions=None, process=False, **variables):
        repo = next(iter(self.gh.repos.values()))
        head = payload.get("pull_request", {}).get("head", {}).get("repo")
        read_only = name != "pull_request_target" and bool(head) and head["id"] != repo.id
        files = [self.folder / f"{self.gh.next_id()}-{each}" for each in ("event", "output", "summary")]
        for file, text in zip(files, (json.dumps(payload), "", ""), strict=True):
            file.write_text(text)
        env = {
            "GITHUB_EVENT_NAME": name,
            "GITHUB_REPOSITORY": repo.full_name,
            "GITHUB_API_URL": self.gh.url,
            "GITHUB_TOKEN": self.gh.workflow_token(repo, permissions, read_only),
            **dict(zip(("GITHUB_EVENT_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"), map(str, files), strict=True)),
        } | variables
        start = len(self.gh.calls)
        if process:
            done = subprocess.run([HANDOFF, "action"], env=clean_environment() | env, capture_output=True, text=True)
            code, log = done.returncode, done.stdout + done.stderr
        else:
            claim_at.cache_clear()
            result = CliRunner().invoke(main, ["action"], env=env, catch_exceptions=False)
            code, log = result.exit_code, result.output
        return Ran(code, log, files[1].read_text(), files[2].read_text(), self.gh.calls[start:])
