"""What the workflow's step says and returns, also when it is set up wrongly or GitHub fails."""

import json
from importlib.resources import files

import pytest

from tests.fake_github.auth import WORKFLOW_PERMISSIONS
from tests.harness import header, open_with_header, replies


@pytest.fixture
def pr(repo):
    return open_with_header(repo, "a")


@pytest.fixture
def opened(workflow, pr):
    return workflow.take()[-1]


def test_a_new_process_blocks_and_exits_0_and_loads_nothing_of_the_server(workflow, pr):
    pr.push()
    comment = pr.comment("/handoff check")
    *_, pushed, asked = workflow.take()
    ran = workflow.run(*pushed, process=True, PYTHONPROFILEIMPORTTIME="1")
    assert (ran.code, ran.output, pr.status.state) == (0, "verdict=BLOCKED_STALE_STATE\n", "failure")
    assert "BLOCKED_STALE_STATE" in ran.summary
    assert pr.status.creator == "github-actions[bot]"
    loaded = {line.rpartition("|")[2].strip() for line in ran.log.splitlines()}
    assert "bot.reconcile.memory" in loaded
    assert loaded & {"bot.server", "sqlalchemy", "sqlite3", "flask", "dbos", "mcp", "psutil", "tree_sitter"} == set()
    assert (workflow.run(*asked, process=True).writes, len(replies(comment))) == ([], 1)


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"GITHUB_TOKEN": " "}, "Not set: GITHUB_TOKEN."),
        ({"GITHUB_API_URL": None, "GITHUB_EVENT_PATH": None}, "Not set: GITHUB_EVENT_PATH, GITHUB_API_URL."),
        ({"GITHUB_EVENT_NAME": "release"}, "does not handle the event `release`"),
        ({"GITHUB_EVENT_NAME": "merge_group"}, "JSON file of a `merge_group` event"),
        ({"GITHUB_EVENT_PATH": "missing.json"}, "No such file"),
        ({"GITHUB_REPOSITORY": "shop"}, "OWNER/REPO"),
        ({"GITHUB_API_URL": "shop"}, "not a web address"),
        ({"GITHUB_TOKEN": "トークン"}, "GITHUB_TOKEN has characters"),
    ],
)
def test_a_wrong_set_up_gets_one_line(workflow, opened, variables, words):
    ran = workflow.run(*opened, **variables)
    (line,) = ran.log.splitlines()
    assert (ran.code, ran.calls, line[:9]) == (1, [], "::error::")
    assert words in line


@pytest.mark.parametrize(
    ("changed", "line", "code", "state"),
    [
        ({"statuses": "read"}, "statuses: write", 1, None),
        ({"contents": "none"}, "contents: read", 1, "error"),
        ({"pull_requests": "read"}, "pull-requests: write", 0, "success"),
        ({"issues": "none"}, "issues: write", 0, "success"),
        ({"statuses": "none"}, "statuses: write", 1, None),
        ({"pull_requests": "none"}, "pull-requests: write", 1, "error"),
    ],
)
def test_a_missing_permission_is_named(workflow, pr, opened, changed, line, code, state):
    ran = workflow.run(*opened, permissions=WORKFLOW_PERMISSIONS | changed)
    (said,) = ran.said
    assert said.endswith(f"Under `permissions:` in the workflow, add `{line}`.")
    assert f"  {line} #" in files("bot.init").joinpath("workflow.yml").read_text()
    assert (ran.code, pr.status and pr.status.state) == (code, state)


def test_a_fork_gets_a_notice_and_then_its_status_from_a_sweep(workflow, repo):
    pr = repo.open_pull("a", author="guest", fork=repo.fork("guest"))
    ran = workflow.run(*workflow.take()[-1])
    assert (ran.code, ran.output, pr.status) == (0, "verdict=BLOCKED_IDENTITY\n", None)
    assert [line[:10] for line in ran.said] == ["::notice::"]
    assert "`/handoff status`" in ran.said[0]
    workflow.sweep()
    assert (pr.status.state, bool(pr.summary)) == ("failure", True)
    pr.edit(body=header(pr.head))
    workflow.run("pull_request_target", workflow.take()[-1][1])
    assert pr.status.state == "success"


@pytest.mark.parametrize("path", ["/pulls/1$", "/comments$", "handoff.yml"])
def test_what_cannot_be_read_is_unverified_and_fails(workflow, pr, path):
    workflow.settle()
    pr.comment("/handoff set EXECUTOR: Codex")
    fault = workflow.gh.fail("GET", path, times=None)
    ran = workflow.run(*workflow.take()[-1])
    assert (ran.code, ran.output, pr.status.state) == (1, "verdict=UNVERIFIED\n", "error")
    assert ran.said == ["::error::#1: GitHub answered 502: Server Error. The next run or sweep will try again."]
    fault.clear()
    workflow.sweep()
    assert pr.status.state == "success"


def test_a_spent_quota_fails_without_waiting(workflow, opened):
    workflow.gh.fail("*", "", 403, None, {"retry-after": "900"}, "API rate limit exceeded")
    ran = workflow.run(*opened)
    assert (ran.code, ran.output, len(ran.said)) == (1, "verdict=UNVERIFIED\n", 1)
    assert "rate limit" in ran.said[0]


def test_a_blip_a_lost_reply_and_lag_are_outwaited(workflow, repo, pr):
    workflow.settle()
    repo.lag = {"comments": 3}
    comment = pr.comment(f"/handoff sync {'0' * 40}")
    workflow.gh.fail("GET", "/pulls/1$")
    workflow.gh.fail("POST", "/comments$", status=0, after_effect=True)
    (ran,) = workflow.settle()
    assert [each.state for each in repo.statuses(pr.head)] == ["success", "failure"]
    assert (ran.said, len(replies(comment))) == ([], 1)


def test_no_text_becomes_a_workflow_command(workflow, repo):
    repo.open_issue("WORK_ITEM_ID: ##[error]x%0A::add-mask::y <img>")
    open_with_header(repo, "a", BRANCH="##[error]::stop-commands::x")
    runs = workflow.settle()
    assert "add-mask" in runs[0].log
    assert [ran.said for ran in runs] == [[], []]

    workflow.gh.fail("GET", "", times=None, message="down%0A\n::add-mask::x")
    (said,) = workflow.run("schedule", {}).said
    assert "down%250A ::add-mask::x" in said


def test_it_speaks_the_policys_language(workflow, repo, opened):
    repo.commit("main", {".github/handoff.yml": json.dumps({"language": "ja"})})
    assert "回呼び出しました" in workflow.run(*opened).summary
    assert workflow.sweep().writes == []
