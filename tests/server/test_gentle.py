"""The App under the policy keys that relax it or add approvals."""

import re
from datetime import timedelta

import pytest

from tests.harness import header, open_with_header

NEEDS = "approvers: [aki]\nneeds: {merge: [approval], deploy: [approval, checks]}\n"


def under(app, repo, policy, **fields):
    repo.commit("main", {".github/handoff.yml": policy})
    app.settle()
    pr = open_with_header(repo, "a", **fields)
    app.settle()
    return pr


def shown(app, pr):
    app.settle()
    return pr.status.state


def block_to_copy(text):
    return re.search(r"(?s)(?:comment|one|send):\n\n```text\n(.*?)\n```", text)[1]


@pytest.mark.parametrize("rebase", [False, True])
def test_update_branch_passes_under_new_work_and_names_the_key_under_always(app, repo, rebase):
    pr = under(app, repo, "")
    for number in range(3):
        repo.commit("main", {f"other{number}": "text"}, "Base work")
    pr.update_branch(rebase)
    assert shown(app, pr) == "failure"
    assert "Commits that came from the base branch: 3." in pr.summary
    assert "Base work" not in pr.summary
    assert "`fail_on_stale: new-work`" in pr.summary
    assert "/compare/" in pr.summary
    repo.commit("main", {".github/handoff.yml": "fail_on_stale: new-work"})
    assert shown(app, pr) == "success"
    assert pr.status.description.startswith("OK: the same change as")
    pr.push(message="New work")
    assert shown(app, pr) == "failure"
    assert "New work" in pr.summary
    assert "fail_on_stale" not in pr.summary


def test_a_list_of_files_that_is_cut_short_is_new_work(app, repo):
    pr = under(app, repo, "fail_on_stale: new-work", files={f"file{number}": "text" for number in range(300)})
    repo.commit("main", {"other": "text"})
    pr.update_branch()
    assert shown(app, pr) == "failure"


def test_a_newer_description_counts_across_update_branch(app, repo):
    pr = under(app, repo, "fail_on_stale: new-work")
    pr.comment(f"/handoff sync {pr.head}").created_at -= timedelta(minutes=1)
    pr.edit(body=header(pr.push()))
    repo.commit("main", {"other": "text"})
    pr.update_branch()
    assert shown(app, pr) == "success"


def test_under_never_the_status_says_how_much_came_and_an_old_sha_is_still_refused(app, repo, ask):
    pr = under(app, repo, "fail_on_stale: never", AUTHORIZED_ACTIONS="push")
    old = pr.head
    pr.push(), pr.push()
    assert shown(app, pr) == "success"
    assert "commits: 2" in pr.status.description
    assert "STATUS = BLOCKED_STALE_STATE" in ask(pr, f"/handoff check push {old}")
    assert f"ask again with `{pr.head}`" in ask(pr, "/handoff check push")
    assert "STATUS = OK" in ask(pr, f"/handoff check push {pr.head}")
    pr.comment(header("1234567"))
    assert shown(app, pr) == "failure"


def test_a_comparison_that_fails_is_unverified(app, repo):
    pr = under(app, repo, "fail_on_stale: never")
    app.gh.fail("GET", f"{repo.full_name}/compare/")
    pr.push()
    app.settle()
    assert [status.state for status in repo.statuses(pr.head)] == ["error", "success"]


def test_an_approval_holds_across_the_same_change_and_never_outlives_new_work(app, repo, ask):
    pr = under(app, repo, NEEDS + "fail_on_stale: never")
    assert pr.status.state == "pending"
    assert pr.status.description.startswith("AWAITING_APPROVAL")
    assert "/handoff approve" not in ask(pr, f"/handoff check merge {pr.head}")
    assert ask(pr, block_to_copy(pr.summary), "aki") == "+1"
    assert pr.status.state == "success"
    repo.commit("main", {"other": "text"})
    approved, _ = pr.head, pr.update_branch()
    assert "STATUS = OK" in ask(pr, f"/handoff check merge {pr.head}")
    assert pr.status.state == "success"
    pr.push()
    assert ask(pr, f"/handoff sync {pr.head}") == "+1"
    assert pr.status.state == "pending"
    assert "does not hold at the head" in ask(pr, f"/handoff approve merge {approved}", "aki")
    assert "STATUS = BLOCKED_AUTHORITY" in ask(pr, f"/handoff check merge {pr.head}")


def test_under_always_an_approval_holds_only_at_its_commit_and_deleting_withdraws_it(app, repo):
    pr = under(app, repo, NEEDS)
    approval = pr.comment(f"/handoff approve merge {pr.head}", "aki")
    assert shown(app, pr) == "success"
    approval.delete()
    assert shown(app, pr) == "pending"
    pr.comment(approval.body, "aki")
    repo.commit("main", {"other": "text"})
    pr.comment(f"/handoff sync {pr.update_branch()}")
    assert shown(app, pr) == "pending"


def test_an_approval_cannot_be_forged(app, repo, ask):
    pr = under(app, repo, NEEDS)
    line = f"/handoff approve merge {pr.head}"
    assert "`approvers`" in ask(pr, line)
    assert "not a known action" in ask(pr, line.replace("merge", "marge"), "aki")
    theirs = pr.comment("Looks good so far", "aki")
    theirs.created_at -= timedelta(minutes=1)
    theirs.edit(line, by="dev")
    pr.comment(line, "aki", through_app=True)
    pr.review("aki", body=line)
    pr.comment(f"> {line}", "aki")
    pr.edit(body=f"{pr.body}\n\n{line}")
    assert shown(app, pr) == "pending"
    for why in ("edited comment", "through an App", "in a review"):
        assert why in pr.summary


def test_needs_checks(app, repo, ask):
    pr = under(app, repo, NEEDS, BLOCKERS="the migration")
    repo.protect("main", ["handoff", "test", "e2e"])
    pr.comment(f"/handoff approve deploy {pr.head}", "aki")
    repo.add_check(pr.head, "test", "failure")
    assert "`e2e` (absent), `test` (failure)" in ask(pr, "/handoff check deploy")
    repo.add_check(pr.head, "test")
    repo.add_check(pr.head, "e2e", "skipped")
    answer = ask(pr, "/handoff check deploy")
    for part in ("STATUS = OK", "the migration", "No SHA was given"):
        assert part in answer
    app.gh.fail("GET", f"{repo.full_name}/rules/", status=403)
    assert "STATUS = UNVERIFIED" in ask(pr, "/handoff check deploy")


def test_without_needs_an_answer_about_merging_mentions_failed_checks(app, repo, ask):
    pr = under(app, repo, "", AUTHORIZED_ACTIONS="merge")
    repo.protect("main", ["test"])
    repo.add_check(pr.head, "test", "failure")
    answer = ask(pr, f"/handoff check merge {pr.head}")
    assert "STATUS = OK" in answer
    assert "Required checks have failed: test." in answer


def test_a_handover_is_answered_with_the_brief(app, repo, ask):
    pr = under(app, repo, "roles: {auditor: {may: [review]}}", EXECUTOR="Claude Code")
    answer = ask(pr, "/handoff to Codex as auditor: audit the rounding\n\n@aki found\n```\nthat ``` breaks it\n```")
    for part in ("AUTHORIZED_ACTIONS: review", "Next action: audit the rounding", "\n> @\u200baki found\n> that ```"):
        assert part in answer
    assert "the executor is `Codex`" in ask(pr, f"/handoff check review {pr.head} as Claude Code")
    assert "STATUS = OK" in ask(pr, f"/handoff check review {pr.head} as Codex")
    assert "Nothing was changed" in ask(pr, "/handoff to")
    assert "granted nothing" in ask(pr, "/handoff to Cursor as someone else")


def test_an_ignored_authors_copy_of_a_description_is_no_header(app, repo, ask):
    original = under(app, repo, "ignore_authors: [backport]", AUTHORIZED_ACTIONS="merge")
    copy = repo.open_pull("backport", original.body, author="backport[bot]")
    assert "STATUS = BLOCKED_AUTHORITY" in ask(copy, "/handoff check merge")
    assert copy.status.description.startswith("EXEMPT")
    assert "Successor" not in original.summary


def test_the_first_day_is_quiet(app, missed, clock):
    with missed():
        repo = app.gh.add_repo("acme/shop")
        plain, with_header = repo.open_pull("a"), open_with_header(repo, "b")
        clock.skip(601)
        just_opened = repo.open_pull("c")
    app.sweep()
    assert with_header.summary
    assert "Paste this" in just_opened.summary
    repo.commit("main", {".github/handoff.yml": "approvers: [aki]"})
    assert shown(app, plain) == "failure"
    assert plain.bot_comments == []
    with missed():
        plain.push()
    app.sweep()
    assert "A header says which job this is" in plain.summary
    assert "`require_header`" in plain.summary


@pytest.mark.parametrize("policy", ["language: en", "language: ja", "risk: {high: ['**']}\ndefault_id: branch"])
def test_a_block_without_a_summary_says_what_to_do_and_that_works(app, missed, clock, policy):
    with missed():
        repo = app.gh.add_repo("acme/shop")
        repo.commit("main", {".github/handoff.yml": policy})
        pr = repo.open_pull("a")
    clock.skip(601)
    app.sweep()
    assert (pr.status.state, pr.summary, "For the fix" in pr.status.description) == (
        "failure",
        None,
        "ja" not in policy,
    )
    pr.comment(re.search(r"/handoff \w+$", pr.status.description)[0])
    app.settle()
    (reply,) = (each.body for each in pr.bot_comments if each.body != pr.summary)
    pr.comment(re.sub("<.*?>", "Codex", re.search(r"(?s)```text\n(.*?)```", reply)[1]))
    assert shown(app, pr) == "success"


def test_observing_comments_only_where_there_is_a_header(app, repo):
    pr = under(app, repo, "mode: observe")
    plain = repo.open_pull("b")
    pr.push()
    assert shown(app, plain) == "success"
    assert plain.bot_comments == []
    assert "would block" in pr.summary


def test_after_a_lost_header_is_let_go_the_id_that_it_had_is_offered(app, repo):
    pr = under(app, repo, "", work_item="refund-7")
    pr.edit(body="Rewritten")
    app.settle()
    pr.bot_comments[-1].delete()
    app.settle()
    assert "WORK_ITEM_ID: refund-7\n" in block_to_copy(pr.summary)


@pytest.mark.parametrize(
    ("policy", "body", "comment"),
    [
        ("", "", None),
        ("", "CURRENT_HEAD_SHA: {head}", None),
        ("", "WORK_ITEM_ID: a", None),
        ("", "WORK_ITEM_ID: a\nCURRENT_HEAD_SHA: HEAD\nBRANCH: b\nPR: 9\nREPOSITORY: x/y", None),
        ("", "WORK_ITEM_ID: a\nCURRENT_HEAD_SHA: 1234567", "WORK_ITEM_ID: b"),
        ("roles: {a: {may: [edit]}}", "WORK_ITEM_ID: a\nROLE: a\nAUTHORIZED_ACTIONS: edit, merge", None),
        ("risk: {high: ['*']}", "", None),
        ("risk: {high: ['*']}\nfail_on_stale: never", "WORK_ITEM_ID: a\nCURRENT_HEAD_SHA: {head:.7}", None),
    ],
)
def test_each_block_offered_for_copying_leads_to_a_pass(app, repo, policy, body, comment):
    repo.commit("main", {".github/handoff.yml": policy})
    pr = repo.open_pull("a", body.format(head=repo.commit("a")))
    if comment:
        pr.comment(comment)
    assert shown(app, pr) == "failure"
    block = block_to_copy(pr.summary)
    assert ("<" in block) == ("Fill in" in pr.summary)
    pr.comment(re.sub("`?<.*>`?", "filled in", block))
    assert shown(app, pr) == "success"
