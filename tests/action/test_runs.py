"""What runs write and what they cost, with no memory, side by side, and among other workflows."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from bot.cli.main import main
from bot.core.gate.commit_status import ACTION_JOB
from tests.fake_github.api import workflows_of
from tests.fake_github.auth import WORKFLOW_LOGIN
from tests.harness import header, open_with_header, replies
from tests.week import APPROVALS, RECOMMENDED, board_of

POLICY = ".github/handoff.yml"
STALE = f"/handoff sync {'0' * 40}"


def resume(gh, pr):
    env = {"GITHUB_API_URL": gh.url, "GH_TOKEN": gh.user_token("dev")}
    return CliRunner().invoke(main, ["resume", "--repo", "acme/shop", "--pr", str(pr.number)], env=env)


def test_a_push_stays_within_its_budget(workflow, repo, clock):
    repo.permissions["lead"] = "write"
    repo.commit("main", {POLICY: RECOMMENDED + APPROVALS})
    for number in range(401):
        open_with_header(repo, f"old-{number}", f"old-{number}").close()
    workflow.take()
    plan = repo.open_issue("WORK_ITEM_ID: job\nPREDECESSOR_WORK_ITEM: old-400, elder", author="lead")
    pr = repo.open_pull("claude/job", f"Closes #{plan.number}")
    for text in ("to Codex: carry on", "set NEXT_ACTION: a", "set NEXT_ACTION: b"):
        pr.comment(f"/handoff {text}")
    workflow.run(*workflow.take()[-1])
    clock.skip(5)
    pr.push()
    (ran,) = workflow.settle()
    assert (len(ran.calls) - len(ran.listings) <= 10, len(ran.listings), len(ran.writes)) == (True, 5, 2)
    assert "pushed while the work was with Codex" in pr.status.description
    assert "Predecessor: #401" in pr.summary
    assert "`elder` was not found" in pr.summary


def test_a_plan_and_a_predecessor_follow_their_pull_request(workflow, repo):
    repo.commit("main", {POLICY: RECOMMENDED})
    plan = repo.open_issue("WORK_ITEM_ID: first")
    first = repo.open_pull("claude/a", f"Closes #{plan.number}")
    workflow.settle()
    assert f"under way in #{first.number}" in plan.summary
    first.merge()
    workflow.settle()
    second = open_with_header(repo, "b", "second", PREDECESSOR_WORK_ITEM="first")
    workflow.settle()
    assert f"merged in #{first.number}" in plan.summary
    assert f"Successor: #{second.number}" in first.summary


def test_a_command_on_a_plan_is_answered_and_reaches_its_pull_request(workflow, repo):
    repo.commit("main", {POLICY: RECOMMENDED})
    plan = repo.open_issue("WORK_ITEM_ID: first")
    pr = repo.open_pull("claude/a", f"Closes #{plan.number}")
    workflow.settle()
    comment = plan.comment("/handoff set PROHIBITED_ACTIONS: deploy")
    workflow.settle()
    assert comment.reactions == [(WORKFLOW_LOGIN, "+1")]
    assert "PROHIBITED_ACTIONS: deploy" in pr.summary


@pytest.fixture
def unlinked(workflow, repo):
    """A plan, and a pull request whose description no longer closes it."""
    repo.commit("main", {POLICY: RECOMMENDED})
    plan = repo.open_issue("WORK_ITEM_ID: first\nEXECUTOR: Codex")
    pr = repo.open_pull("codex/a", f"Closes #{plan.number}")
    workflow.settle()
    pr.edit(body="An agent has rewritten this.")
    workflow.settle()
    return plan, pr


def test_a_plan_keeps_a_pull_request_whose_description_lost_the_link(workflow, repo, unlinked, clock):
    plan, pr = unlinked
    assert (f"under way in #{pr.number}" in plan.summary, pr.status.state) == (True, "success")
    asked = plan.comment("/handoff resume")
    plan.comment("/handoff set PROHIBITED_ACTIONS: push")
    workflow.settle()
    assert (f"resuming acme/shop #{pr.number}" in replies(asked)[0], pr.status.state) == (True, "failure")
    pr.merge()
    workflow.settle()
    clock.skip(2 * 24 * 3600)
    workflow.sweep()
    assert f"merged in #{pr.number}" in plan.summary
    assert f"issues/{plan.number})" not in board_of(repo).body


def test_an_issue_that_is_no_longer_a_plan_lets_go_of_that_pull_request(workflow, unlinked):
    plan, pr = unlinked
    assert "EXECUTOR: Codex" in pr.summary
    plan.edit(body="Only an idea.")
    workflow.settle()
    assert "EXECUTOR: Codex" not in pr.summary


def test_a_sweep_finds_that_pull_request_for_a_plan_whose_summary_was_deleted(workflow, unlinked, clock):
    plan, pr = unlinked
    plan.bot_comments[0].delete()
    clock.skip(5)
    plan.comment("Any news?")
    workflow.sweep()
    assert (f"under way in #{pr.number}" in plan.summary, workflow.sweep().writes) == (True, [])


def test_a_shared_head_gets_the_worst_verdict_until_that_one_leaves(workflow, repo):
    good = open_with_header(repo, "a")
    repo.move_branch("b", good.head)
    bad = repo.open_pull("b")
    workflow.settle()
    good.comment("/handoff status")
    workflow.settle()
    assert (good.status.state, workflow.sweep().writes) == ("failure", [])
    bad.push()
    workflow.settle()
    assert good.status.state == "success"


def test_a_rewritten_base_ends_the_approval_of_what_is_stacked_on_it(workflow, repo):
    repo.commit("main", {POLICY: APPROVALS})
    parent = open_with_header(repo, "a")
    child = repo.open_pull("b", base="a")
    child.edit(body=header(child.head, "child"))
    child.comment(f"/handoff approve merge {child.head}")
    workflow.settle()
    assert child.status.state == "success"
    parent.push(parent=repo.branches["main"])
    workflow.settle()
    assert child.status.state == "pending"


def test_a_merge_group_gets_and_follows_its_pull_requests_verdict(workflow, repo):
    pr = open_with_header(repo, "a")
    group = pr.enqueue()
    name, payload = workflow.take()[-1]
    assert (workflow.run(name, payload).output, repo.statuses(group)[-1].state) == ("verdict=OK\n", "success")
    pr.comment(STALE)
    workflow.settle()
    assert repo.statuses(group)[-1].state == "failure"
    payload["merge_group"] |= {"head_ref": "refs/heads/other", "head_sha": (other := repo.commit("other"))}
    assert (workflow.run(name, payload).output, repo.statuses(other)[-1].state) == ("verdict=UNVERIFIED\n", "error")


def test_a_sweep_finds_a_changed_policy_and_a_deleted_comment_in_old_work(workflow, repo, clock):
    bare, blocked = repo.open_pull("a"), open_with_header(repo, "b")
    comment = blocked.comment(STALE)
    workflow.settle()
    clock.skip(7 * 24 * 3600)
    comment.delete()
    repo.commit("main", {POLICY: RECOMMENDED})
    workflow.take()
    workflow.sweep()
    assert (bare.status.state, blocked.status.state, workflow.sweep().writes) == ("success", "success", [])


def test_an_idle_sweep_costs_two_calls_a_pull_request_and_spares_the_quota(workflow, repo):
    for number in range(12):
        open_with_header(repo, f"b{number}", f"job-{number}").comment("Looks good")
    workflow.gh.remaining[workflows_of(repo.id)] = 260
    assert "waits for the next sweep" in workflow.sweep().said[0]
    assert workflow.gh.remaining[workflows_of(repo.id)] > 180
    workflow.gh.remaining.clear()
    workflow.sweep()
    idle = workflow.sweep()
    assert {pr.status.state for pr in repo.pulls.values()} == {"success"}
    assert (idle.writes, len(idle.calls) <= 2 * 12 + 12) == ([], True)


def test_a_sweep_that_read_older_state_leaves_no_pass_over_a_newer_status(workflow, repo):
    pr = open_with_header(repo, "a")
    hold = workflow.gh.hold("POST", "/statuses/")
    with ThreadPoolExecutor(1) as pool:
        sweep = pool.submit(workflow.sweep)
        try:
            assert hold.reached.wait(30)
            pr.comment(STALE)
            assert workflow.run(*workflow.take()[-1], process=True).code == 0
        finally:
            hold.release()
        sweep.result()
    assert [each.state for each in repo.statuses(pr.head)] == ["failure", "success", "failure"]
    assert len(pr.bot_comments) == 2  # one reply, and one summary


def test_other_workflows_under_the_same_login_are_left_alone(workflow, repo):
    repo.commit("main", {POLICY: f"board: true\ntrusted_authors: ['{WORKFLOW_LOGIN}']"})
    report = repo.open_issue("Found <!-- handoff-bot:board v1 -->", "Nightly", WORKFLOW_LOGIN)
    pr = open_with_header(repo, "a")
    asked = pr.comment("/handoff status")
    asked.reactions.append((WORKFLOW_LOGIN, "eyes"))
    text = f"Saw <!-- handoff-bot:summary v1 --> <!-- handoff-bot:reply v1 comment={asked.id} -->"
    quoting = pr.comment(text, WORKFLOW_LOGIN)
    pr.comment(STALE, WORKFLOW_LOGIN)  # as an agent does that runs in a workflow
    workflow.settle()
    assert (quoting.body, len(replies(asked)), pr.status.state) == (text, 2, "failure")
    assert (report.state, report.body[:5], len(repo.issues)) == ("open", "Found", 2)


def test_a_persons_thumb_is_no_answer(workflow, repo):
    asked = open_with_header(repo, "a").comment("/handoff status")
    asked.reactions.append(("dev", "+1"))
    workflow.settle()
    assert len(replies(asked)) == 1


@pytest.mark.parametrize("after_push", [False, True])
def test_another_workflows_thumb_is_no_answer_to_what_asks_for_words(workflow, repo, after_push):
    pr = open_with_header(repo, "a")
    asked = [pr.comment(f"/handoff {text}") for text in ("set NEXT_ACTION: a", "to Codex: carry on", "check push")]
    for comment in asked:
        comment.reactions.append((WORKFLOW_LOGIN, "+1"))
    if after_push:
        pr.push()
    workflow.run(*workflow.take()[-1])
    assert ([len(replies(each)) for each in asked], workflow.sweep().writes) == ([0, 1, 1], [])


def test_the_command_line_reads_what_the_action_has_kept(workflow, repo, own_git):
    pr = open_with_header(repo, "a", PROHIBITED_ACTIONS="deploy")
    workflow.settle()
    pr.edit(body="An agent has rewritten this.")
    workflow.settle()
    assert "PROHIBITED_ACTIONS: deploy" in resume(workflow.gh, pr).output


def test_its_own_job_is_no_check(workflow, repo):
    repo.commit("main", {POLICY: "board: true\nneeds: {merge: [checks]}"})
    pr = open_with_header(repo, "a", TERMINAL_RECEIPT="done")
    other = open_with_header(repo, "b", "other", AUTHORIZED_ACTIONS="merge")
    repo.add_check(pr.head, "lint", "failure"), repo.add_check(other.head, "lint")
    repo.add_check(pr.head, ACTION_JOB, "cancelled", "Handoff")
    repo.add_check(other.head, ACTION_JOB, workflow="Handoff", status="in_progress")
    asked = other.comment("/handoff check merge")
    workflow.settle()
    assert "Failed checks: lint\n" in board_of(repo).body
    assert "STATUS = OK" in replies(asked)[0]
