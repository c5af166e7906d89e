"""On an issue that holds a plan, the App keeps a summary and answers commands."""

import re

import pytest

from bot.core.claims import ITEM_CLAIMS, Started, claim_ref
from bot.server.queue.nudges import Reason
from bot.server.store import tables
from bot.server.store.tables import inbox
from tests.harness import replies
from tests.server.test_planned_pulls import POLICY

PLAN = (
    "WORK_ITEM_ID: refund\nEXECUTOR: Codex\nAUTHORIZED_ACTIONS: push\nPROHIBITED_ACTIONS: merge\nNEXT_ACTION: build it"
)


@pytest.fixture(autouse=True)
def policy(app, repo):
    repo.commit("main", {".github/handoff.yml": POLICY})
    app.settle()


@pytest.fixture
def plan(app, repo):
    issue = repo.open_issue(PLAN)
    app.settle()
    return issue


def blocks(page):
    return re.findall(r"```text\n(.*?)\n```", page, re.DOTALL)


def writes(app):
    return [call for call in app.gh.calls if call.method != "GET" and "access_tokens" not in call.path]


def test_the_summary_follows_a_plan_from_its_prompt_to_the_merge(app, repo, plan, ask):
    assert "**refund** is planned, and not started." in plan.summary
    assert "- For: Codex\n- Next action: build it\n- May: `push`\n- May not: `merge`\n" in plan.summary
    prompt, command, _ = blocks(plan.summary)
    assert (command, plan.url in prompt, "Never: merge" in prompt) == ("handoff start --issue 1", True, True)
    assert max(len(line) for line in prompt.splitlines() if line != plan.url) <= 42

    pr = repo.open_pull("claude/x", prompt.partition("write:\n")[2])
    app.settle()
    assert (pr.status.state, "**refund** is under way in #2." in plan.summary) == ("success", True)
    assert "handoff start" not in plan.summary
    assert pr.head in ask(plan, "/handoff resume")
    assert "Send it on #2." in ask(plan, "/handoff check push")
    pr.close()
    app.settle()
    assert ("#2 was on it before." in plan.summary, "handoff start" in plan.summary) == (True, True)
    pr.reopen(), pr.merge(), plan.close()
    app.settle()
    assert "**refund** was merged in #2." in plan.summary


def test_under_another_policy_the_prompt_asks_for_a_header(app, repo):
    repo.commit("main", {".github/handoff.yml": None})
    app.settle()
    plan, head = repo.open_issue(PLAN), repo.commit("a")
    app.settle()
    pr = repo.open_pull("a", re.sub("<.*>", head, blocks(plan.summary)[0].partition("write:\n")[2]))
    app.settle()
    assert (pr.status.description[:2], "under way in #2" in plan.summary) == ("OK", True)


def test_a_problem_is_shown_with_the_comment_that_mends_it(app, repo, ask):
    plan = repo.open_issue(f"{PLAN}\nREPOSITORY: acme/other")
    app.settle()
    assert ("needs correcting" in plan.summary, "handoff start" in plan.summary) == (True, False)
    assert ask(plan, blocks(plan.summary)[0]) == "+1"
    assert "not started" in plan.summary
    plan.edit("No plan after all")
    app.settle()
    assert (plan.summary, app.count(tables.plans)) == (None, 0)


def test_commands(plan, ask):
    assert ask(plan, "/handoff set NEXT_ACTION: test it") == ask(plan, "/handoff allow rebase") == "+1"
    assert "- Next action: test it\n- May: `push`, `rebase`" in ask(plan, "/handoff status")
    assert "Nothing was changed." in ask(plan, "/handoff set")
    assert "Did you mean `/handoff resume`?" in ask(plan, "/handoff resum")
    assert "has none yet" in ask(plan, "/handoff approve merge")
    listed = re.findall(r"\| `/handoff (\w+)", ask(plan, "/handoff help"))
    assert listed == ["resume", "status", "set", "allow", "to", "back", "finish", "help"]
    assert "PROHIBITED_ACTIONS" in ask(plan, "/handoff allow merge")
    handed = ask(plan, "/handoff to Claude: write the tests\n\nThe API is done.")
    assert handed.splitlines()[1].startswith("**The work is now with Claude.**")
    for line in ("EXECUTOR: Claude", "> The API is done.", "handoff start --issue 1", "Closes #1", "write the tests"):
        assert line in blocks(handed)[-1]
    assert handed.endswith("granted nothing, so the executor may only read and comment.")
    assert ask(plan, "/handoff finish not needed") == "+1"
    assert "is finished: not needed" in plan.summary
    assert "handoff start" not in ask(plan, "/handoff resume")


def test_a_started_plan_says_so(app, repo, plan, ask):
    started = Started("refund", "refund", PLAN, 1, repo.full_name, "", repo.branches["main"], "", 0)
    repo.claims[claim_ref(ITEM_CLAIMS, "refund")] = repo.store.add(None, {}, started.message, "dev")
    repo.move_branch("refund", repo.branches["main"])
    app.settle()
    assert ("has been started on `refund`" in plan.summary, "handoff start" in plan.summary) == (True, False)
    assert "handoff accept" in ask(plan, "/handoff resume")


def test_other_issues_get_no_write_and_outsiders_are_not_read(app, repo, plan):
    app.gh.calls.clear()
    wish = repo.open_issue("Please add refunds", author="visitor")
    wish.comment("Me too: " + "log\n" * 999, author="passer-by"), wish.edit("Please! " * 999), wish.close(by="visitor")
    app.settle()
    assert app.gh.calls == []
    for _ in range(3):
        repo.open_issue(PLAN, author="visitor"), plan.comment("/handoff status", author="visitor")
        app.settle()
    assert [call.path.rpartition("/")[2] for call in app.gh.calls] == ["permission"]
    repo.open_issue("It crashes").comment("/handoff status")
    app.sweep(), app.sweep()
    assert [call for call in writes(app) if call.method == "POST"] == []


def test_a_private_member_and_a_comment_can_make_a_plan(app, repo, missed):
    repo.private_members.add("dev")
    own, theirs = repo.open_issue(PLAN), repo.open_issue("Please add tax", author="visitor")
    app.sweep()
    with missed():
        theirs.comment("WORK_ITEM_ID: tax\nNEXT_ACTION: add it")
    app.sweep()
    assert ("**refund**" in own.summary, "**tax**" in theirs.summary) == (True, True)


def test_a_change_to_the_plan_has_its_pull_request_judged_again(app, repo, plan, missed, clock):
    pr = repo.open_pull("claude/x", "Closes #1")
    app.settle()
    plan.edit(PLAN.replace("build it", "ship it"))
    app.settle()
    assert "NEXT_ACTION: ship it" in pr.summary
    wrong = plan.comment("WORK_ITEM_ID: other\nNEXT_ACTION: guess")
    app.settle()
    assert pr.status.state == "failure"
    wrong.delete()
    app.settle()
    assert pr.status.state == "success"
    with missed():
        clock.skip(2)
        asked = plan.comment("/handoff set PROHIBITED_ACTIONS: merge, deploy")
    app.sweep()
    assert ("PROHIBITED_ACTIONS: merge, deploy" in pr.summary, len(asked.reactions)) == (True, 1)
    plan.delete()
    app.settle()
    assert ("PROHIBITED_ACTIONS" in pr.summary, app.count(tables.plans)) == (False, 0)


def test_it_waits_for_a_change_that_github_does_not_show_yet(app, repo, plan):
    repo.lag = {"issue": 3, "comments": 3}
    asked = plan.comment("/handoff status")
    plan.edit(PLAN.replace("build it", "ship it"))
    app.settle()
    assert ("ship it" in plan.summary, len(replies(asked)), len(plan.bot_comments)) == (True, 1, 2)


def test_installing_is_quiet_and_plans_cost_an_idle_repository_nothing(app, missed, clock):
    with missed():
        repo = app.gh.add_repo("acme/old", installation=902)
        old = [repo.open_issue(f"WORK_ITEM_ID: old-{number}") for number in range(3)]
        old[0].comment("Agreed"), repo.open_issue("An idea").comment("WORK_ITEM_ID: idea\nNEXT_ACTION: try")
    clock.skip(601)
    app.sweep(), app.sweep(Reason.DEEP_SWEEP), app.sweep()
    assert (writes(app), app.count(tables.plans)) == ([], 4)
    jobs = app.count(inbox, inbox.c.installation == 902)
    app.gh.calls.clear()
    app.sweep()
    assert [call.path.rpartition("/")[2] for call in app.gh.calls if call.installation == 902] == [
        "repositories",
        "issues",
    ]
    assert app.count(inbox, inbox.c.installation == 902) == jobs
    old[1].edit("WORK_ITEM_ID: renewed")
    app.sweep()
    assert [bool(each.summary) for each in old] == [False, True, False]


def test_a_plan_that_is_opened_before_the_first_sweep_gets_its_prompt(app, missed):
    with missed():
        plan = app.gh.add_repo("acme/new", installation=903).open_issue("WORK_ITEM_ID: first")
    app.sweep()
    assert f"Closes #{plan.number}" in plan.summary


@pytest.mark.parametrize("level", ["read", None])
def test_without_the_permission_nothing_fails_and_accepting_it_takes_effect_at_once(app, repo, clock, level):
    gh, accepted = app.gh, app.gh.installations[repo.installation].accepted
    del accepted["issues"]
    accepted |= {"issues": level} if level else {}
    app.sweep()
    old = repo.open_issue(PLAN)
    app.sweep(), app.sweep()
    assert (writes(app), app.count(inbox, inbox.c.attempts > 0)) == ([], 0)
    clock.skip(601)
    gh.accept_permissions(repo.installation)
    app.settle()
    new = repo.open_issue("WORK_ITEM_ID: tax")
    app.sweep()
    assert (old.summary, "**tax**" in new.summary) == (None, True)


def test_a_right_that_is_taken_away_or_a_locked_issue_fails_no_job(app, repo, plan):
    plan.lock()
    asked = plan.comment("/handoff status")
    app.settle()
    plan.lock(False)
    app.settle()
    app.gh.app_permissions["issues"] = "read"
    plan.comment("/handoff finish done")
    app.settle()
    assert (len(replies(asked)), app.count(inbox, inbox.c.attempts > 0)) == (1, 0)


def test_a_repository_with_issues_turned_off_is_skipped(app, repo, plan):
    repo.has_issues = False
    app.sweep(), app.sweep(Reason.DEEP_SWEEP), app.sweep()
    app.gh.calls.clear()
    app.sweep()
    assert not any("/issues" in call.path for call in app.gh.calls)
    assert (app.count(tables.plans), app.count(inbox, inbox.c.attempts > 0)) == (0, 0)
    repo.has_issues = True
    app.sweep()
    assert app.count(tables.plans) == 1


def test_back_is_answered_as_the_handover_that_it_is(plan, ask):
    ask(plan, "/handoff to Claude as reviewer")
    answer = ask(plan, "/handoff back split it in two")
    assert "The work is now with Codex." in answer
    assert "Next action: split it in two" in answer
    assert "is for a pull request" not in answer
