"""Under `fail_on_stale: unexpected`, red means that someone pushed out of turn. `back` and `allow` move the turn."""

from datetime import timedelta

import pytest

from tests.harness import header, open_with_header

POLICY = "default_id: branch\nfail_on_stale: unexpected\ndefault_actions: [edit, push, rebase]\n"


@pytest.fixture
def pr(app, repo):
    repo.commit("main", {".github/handoff.yml": POLICY})
    pr = repo.open_pull("claude/a")
    app.settle()
    return pr


@pytest.fixture
def push(app, clock):
    def send(pr, **options):
        clock.skip(2)
        pr.push(**options)
        app.settle()
        return pr.status.state

    return send


def was_ever_red(pr):
    return any(each.state != "success" for sha in pr.repo.store.commits for each in pr.repo.statuses(sha))


def test_a_review_and_the_way_back_need_no_sha(app, pr, ask, push):
    push(pr)
    assert (
        ask(pr, "/handoff to Codex as reviewer")
        .splitlines()[1]
        .startswith("**The work is now with Codex (reviewer).**")
    )
    assert f"CURRENT_HEAD_SHA: {pr.head}" in pr.summary
    answer = ask(pr, "/handoff back 丸めを直して")
    assert "May: edit, push, rebase" in answer.splitlines()[2]
    assert ("Next action: 丸めを直して" in answer, "Codex" in answer) == (True, False)
    push(pr), push(pr)
    assert "commits: 2" in pr.status.description
    assert "the grants have ended" in ask(pr, "/handoff finish done")
    assert "BLOCKED_AUTHORITY" in ask(pr, "/handoff check push")
    pr.repo.commit("main", {"other": "text"})
    pr.update_branch()
    app.settle()
    assert not was_ever_red(pr)


@pytest.mark.parametrize(
    ("command", "said"), [("to Codex", "while the work was with Codex"), ("finish done", "after the work was finished")]
)
def test_a_push_out_of_turn_is_red_until_the_work_goes_back(pr, ask, push, clock, command, said):
    ask(pr, f"/handoff {command}")
    earlier = clock.now() - timedelta(hours=1)
    assert push(pr, date=earlier) == "failure"
    assert all(text in pr.summary for text in (said, f"/handoff sync {pr.head}\n", "/handoff back\n"))
    ask(pr, "/handoff back")
    assert (pr.status.state, "TERMINAL_RECEIPT" in pr.summary) == ("success", False)


def test_a_push_between_a_command_and_its_reading_is_out_of_turn(app, pr, clock):
    comment = pr.comment("/handoff finish done")
    clock.skip(2)
    pr.push(date=comment.created_at - timedelta(hours=1))
    app.settle()
    assert pr.status.state == "failure"


@pytest.mark.parametrize(
    ("fields", "commits", "state"),
    [
        ({}, 2, "success"),
        ({}, 1, "failure"),
        ({}, 0, "failure"),
        ({"AUTHORIZED_ACTIONS": "push"}, 2, "failure"),
        ({"PROHIBITED_ACTIONS": "force-push"}, 2, "failure"),
        ({"AUTHORIZED_ACTIONS": "push, force-push"}, 1, "success"),
    ],
)
def test_rewritten_history(app, repo, pr, fields, commits, state):
    first = pr.head
    pr.edit(body=header(pr.push(), **fields))
    sha = repo.branches["main"] if commits else first
    for number in range(commits):
        sha = repo.store.add(sha, {f"new{number}": "text"}, "Redone", "dev")
    repo.move_branch(pr.branch, sha)
    app.settle()
    assert pr.status.state == state


def test_the_high_tier_acts_as_new_work(app, repo, ask, push):
    repo.commit("main", {".github/handoff.yml": POLICY + "risk: {high: ['*']}"})
    fields = {"EXECUTOR": "Codex", "ROLE": "dev", "AUTHORIZED_ACTIONS": "push", "COMPLETION_CRITERIA": "done"}
    pr = open_with_header(repo, "a", **fields)
    assert push(pr) == "failure"
    ask(pr, "/handoff finish done")
    assert pr.status.state == "failure"


def test_an_agent_that_holds_an_old_commit_is_still_refused(pr, ask, push):
    old = pr.head
    assert push(pr) == "success"
    assert "BLOCKED_STALE_STATE" in ask(pr, f"/handoff check push {old}")


def test_back_restores_the_executor_and_the_grants_but_no_lifted_prohibition(app, repo, pr, ask):
    pr.edit(body=header(pr.head, EXECUTOR="Claude", ROLE="author", AUTHORIZED_ACTIONS="push, merge"))
    pr.comment("/handoff to Codex as reviewer\nPROHIBITED_ACTIONS: merge")
    pr.comment("/handoff to Cursor\nAUTHORIZED_ACTIONS: review")
    pr.review("dev", "CHANGES_REQUESTED", body="/handoff back fix it")
    assert "STATUS = OK" in ask(pr, "/handoff check push as Claude")
    assert "ROLE: author" in pr.summary
    assert "BLOCKED_AUTHORITY" in ask(pr, "/handoff check merge")


def test_back_without_a_review_only_sets_the_next_action(pr, ask):
    assert "Nothing was changed" not in ask(pr, "/handoff back fix it")
    assert "NEXT_ACTION: fix it" in pr.summary
    pr.comment("AUTHORIZED_ACTIONS: none")
    assert "Nothing was changed" in ask(pr, "/handoff back again")
    assert "again" not in pr.summary


def test_allow_adds_to_the_grants_in_force_and_lifts_nothing(app, repo, pr, ask):
    assert "\n/handoff allow merge\n" in ask(pr, "/handoff check merge")
    assert ask(pr, "/handoff allow マージ") == "+1"
    assert "STATUS = OK" in ask(pr, "/handoff check merge, push")
    assert "Nothing was changed" in ask(pr, "/handoff allow deploy if the tests pass")
    pr.comment("PROHIBITED_ACTIONS: deploy")
    assert "does not lift" in ask(pr, "/handoff allow deploy")
    refusal = ask(pr, "/handoff check deploy")
    assert ("BLOCKED_AUTHORITY" in refusal, "/handoff allow" in refusal) == (True, False)
    pr.comment("AUTHORIZED_ACTIONS: push, merge, rebase; merge and rebase need approval")
    pr.comment("/handoff allow merge")
    assert ["STATUS = OK" in ask(pr, f"/handoff check {action}") for action in ("merge", "rebase")] == [True, False]


def test_allow_is_refused_beyond_the_roles_cap(app, repo, pr, ask):
    repo.commit("main", {".github/handoff.yml": POLICY + "roles: {reviewer: {may: [review]}}"})
    ask(pr, "/handoff to Codex as reviewer")
    assert "/handoff allow" not in ask(pr, "/handoff check push")
    assert "does not let the role `reviewer` have `push`" in ask(pr, "/handoff allow push")
    assert (pr.status.state, "AUTHORIZED_ACTIONS: review\n" in pr.summary) == ("success", True)


def test_approving_the_head_syncs_and_without_a_sha_the_reply_is_the_line(app, repo, pr, ask, push):
    repo.commit("main", {".github/handoff.yml": POLICY + "approvers: [aki]\nneeds: {merge: approval}"})
    ask(pr, "/handoff finish done")
    assert push(pr) == "failure"
    line = f"/handoff approve merge {pr.head}"
    assert f"\n{line}\n" in ask(pr, "/handoff approve merge", "aki")
    assert (pr.status.state, ask(pr, line, "aki"), pr.status.state) == ("failure", "+1", "success")
    repo.commit("main", {"other": "text"})
    pr.update_branch()
    app.settle()
    assert (pr.status.state, push(pr)) == ("success", "failure")
