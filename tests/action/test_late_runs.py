"""A run reads long after its event, and must come to what a reading at once would have."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from bot.core import markers
from tests.harness import header, open_with_header, replies
from tests.week import RECOMMENDED

NO_PUSH = "PROHIBITED_ACTIONS: push"


@pytest.fixture(autouse=True)
def policy(workflow, repo):
    repo.commit("main", {".github/handoff.yml": RECOMMENDED})
    workflow.take()


def lost(pr):
    return [each for each in pr.comments if each.body.startswith(markers.LOST)]


@pytest.mark.parametrize("kept_run", [0, 1], ids=["opened", "edited"])
def test_a_header_that_is_rewritten_before_any_run_holds(workflow, repo, clock, kept_run):
    pr = open_with_header(repo, "claude/a", PROHIBITED_ACTIONS="push")
    clock.skip(10)
    pr.edit(body="Summary")
    asked = pr.comment("/handoff check push")
    workflow.run(*workflow.take()[kept_run])
    assert ("BLOCKED_AUTHORITY" in replies(asked)[0], NO_PUSH in pr.summary, len(lost(pr))) == (True, True, 1)


def test_an_unread_header_replaces_an_older_one_and_never_a_newer_one(workflow, repo, clock):
    pr = open_with_header(repo, "claude/a", PROHIBITED_ACTIONS="deploy")
    (opened,) = workflow.take()
    workflow.run(*opened)
    clock.skip(10)
    pr.edit(body=header(pr.head, PROHIBITED_ACTIONS="push"))
    pr.edit(body="Summary")
    workflow.settle()
    assert (NO_PUSH in pr.summary, workflow.run(*opened).writes) == (True, [])


@pytest.mark.parametrize("branch", ["claude/a", "by-a-person"])
def test_an_old_event_does_not_bring_back_what_was_let_go(workflow, repo, clock, branch):
    pr = open_with_header(repo, branch, PROHIBITED_ACTIONS="push")
    pr.edit(body="Summary")
    old = workflow.take()
    workflow.run(*old[0])
    clock.skip(10)
    lost(pr)[0].delete()
    for event in (*old, *workflow.take(), *old):
        workflow.run(*event)
        assert (lost(pr), NO_PUSH in (pr.summary or "")) == ([], False)


@pytest.mark.parametrize("is_replaced", [False, True])
def test_an_unread_link_holds_until_another_plan_takes_its_place(workflow, repo, clock, is_replaced):
    plan, other = repo.open_issue(f"WORK_ITEM_ID: a\n{NO_PUSH}"), repo.open_issue("WORK_ITEM_ID: b")
    workflow.take()
    pr = repo.open_pull("claude/a", f"Closes #{plan.number}")
    clock.skip(10)
    pr.edit(body=f"Closes #{other.number}" if is_replaced else "Summary")
    for event in workflow.take() * 2:
        workflow.run(*event)
        assert (NO_PUSH in pr.summary) != is_replaced


def test_an_outsiders_earlier_description_does_not_count(workflow, repo):
    pr = repo.open_pull("fix", "WORK_ITEM_ID: theirs\nAUTHORIZED_ACTIONS: merge", "ext", fork=repo.fork("ext"))
    pr.edit(body="Summary", by="dev")
    for _, payload in workflow.take():
        workflow.run("pull_request_target", payload)
    assert (lost(pr), "theirs" in (pr.summary or ""), bool(pr.status)) == ([], False, True)


@pytest.mark.parametrize("command", ["to Codex as reviewer", "finish done"])
def test_a_command_means_the_head_of_its_own_time(workflow, repo, clock, command):
    pr = repo.open_pull("claude/a")
    meant = pr.push()
    comment = pr.comment(f"/handoff {command}")
    clock.skip(10)
    for _ in range(2):
        pr.push(date=comment.created_at - timedelta(hours=1))
    workflow.run(*workflow.take()[-1])
    assert (pr.status.state, markers.record({"head": meant}) in replies(comment)[0]) == ("failure", True)
    pr.push()
    (ran,) = workflow.settle()
    assert (pr.status.state, [call for call in ran.calls if "activity" in call.path]) == ("failure", [])


def test_an_update_of_the_branch_after_finish_passes(workflow, repo, clock):
    pr = repo.open_pull("claude/a")
    repo.commit("main", {"other": "text"})
    pr.comment("/handoff finish done")
    clock.skip(10)
    pr.update_branch()
    workflow.settle()
    assert [each.state for each in repo.statuses(pr.head)] == ["success"]


@pytest.mark.parametrize(("seconds", "state"), [(-60, "success"), (60, "failure")])
def test_the_commits_date_decides_while_the_log_of_pushes_trails(workflow, repo, clock, seconds, state):
    pr = repo.open_pull("claude/a")
    pr.push(date=clock.now() + timedelta(seconds=seconds))
    repo.activity.pop()
    pr.comment("/handoff finish done")
    workflow.run(*workflow.take()[-1])
    assert pr.status.state == state


def test_a_push_leaves_no_pass_over_a_plan_that_changed_meanwhile(workflow, repo):
    plan = repo.open_issue("WORK_ITEM_ID: a")
    pr = repo.open_pull("claude/a", f"Closes #{plan.number}")
    workflow.settle()
    pr.push()
    hold = workflow.gh.hold("POST", "/statuses/")
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(workflow.settle)
        try:
            assert hold.reached.wait(30)
            plan.edit(body=f"WORK_ITEM_ID: a\n{NO_PUSH}")
        finally:
            hold.release()
        run.result()
    assert [each.state for each in repo.statuses(pr.head)] == ["success", "failure"]
