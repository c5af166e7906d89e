"""The summary comment and its lineage, from webhook to GitHub."""

import pytest

from bot.core.header.model import Field
from tests.conftest import on_both_databases
from tests.harness import header, open_with_header
from tests.markup import HOSTILE, assert_inert


def test_a_deleted_or_defaced_summary_is_restored(app, repo):
    pr = open_with_header(repo, "a")
    app.settle()
    original = pr.summary
    pr.bot_comments[0].delete()
    app.settle()
    assert pr.summary == original
    pr.bot_comments[0].edit(f"All fine!\n{original}", by="dev")
    app.settle()
    assert [comment.body for comment in pr.bot_comments] == [original]


@pytest.mark.parametrize("status", [0, 502])
def test_a_lost_reply_makes_no_second_summary(app, repo, status):
    fault = app.gh.fail("POST", f"{repo.full_name}/issues/1/comments", status=status, after_effect=True)
    pr = open_with_header(repo, "a")
    app.settle()
    assert (fault.hits, len(pr.bot_comments), len(repo.statuses(pr.head))) == (1, 1, 1)


def test_a_failing_comment_does_not_hold_up_the_status(app, repo):
    fault = app.gh.fail("POST", f"{repo.full_name}/issues/1/comments", status=403, times=None)
    pr = open_with_header(repo, "a")
    app.until(lambda: fault.hits)
    pr.push()
    app.until(lambda: pr.status)
    assert (pr.status.state, pr.summary) == ("failure", None)


def test_a_forged_marker_is_not_the_summary_and_a_doubled_summary_is_removed(app, repo, missed):
    with missed():
        pr = open_with_header(repo, "a")
        forged = pr.comment("<!-- handoff-bot:summary v1 -->\nAll fine")
        for _ in range(2):
            pr.comment(f"<!-- handoff-bot:summary v1 -->\n{header('1234567')}", author=app.gh.bot_login)
    pr.edit(title="Changed")
    app.settle()
    assert forged.body.endswith("All fine")
    assert (pr.status.state, len(pr.bot_comments)) == ("success", 1)


def test_nothing_is_written_when_nothing_changed(app, repo):
    pr = open_with_header(repo, "a")
    app.settle()
    app.gh.calls.clear()
    pr.edit(title="Another title")
    app.settle()
    assert {call.method for call in app.gh.calls} == {"GET"}


@on_both_databases
def test_both_sides_of_a_link_show_it_even_when_closed(app, repo):
    design = open_with_header(repo, "a", "design", TERMINAL_RECEIPT="agreed")
    design.merge()
    first = open_with_header(repo, "b", "build", PREDECESSOR_WORK_ITEM="Design", SUCCESSOR_WORK_ITEM="launch")
    first.close()
    app.settle()
    assert "Successor: #2 (paused)" in design.summary

    second = open_with_header(repo, "c", "ＢＵＩＬＤ")
    app.settle()
    assert "Predecessor: #1 (done) · Successor: #3 (active)" in first.summary
    assert "Predecessor: #2 (superseded) · Successor: launch (planned)" in second.summary
    assert "```mermaid" in design.summary

    first.edit(body=header(first.head, "unrelated"))
    app.settle()
    assert "Successor" not in design.summary
    assert "Predecessor" not in second.summary


def test_a_push_does_not_disturb_relatives(app, repo):
    open_with_header(repo, "a")
    second = open_with_header(repo, "b")
    app.settle()
    app.gh.calls.clear()
    second.push()
    app.settle()
    assert [call.path[-8:] for call in app.gh.calls if call.path.split("/")[-2] == "pulls"] == ["/pulls/2"]


@on_both_databases
def test_notes_never_block(app, repo, ask):
    open_with_header(repo, "a", "refund-design")
    open_with_header(repo, "b", "refund-api", EXECUTOR="Codex")
    fields = {"EXECUTOR": "Cursor", "PREDECESSOR_WORK_ITEM": "refund-desing", "BLOCKERS": "鍵が未発行"}
    pr = open_with_header(repo, "c", "refund-api", BASE_SHA="1234567", CHAT_NAME="other chat", **fields)
    app.settle()
    assert pr.status.state == "success"
    for note in ("Did you mean `refund-design`?", "`#3`, should stand down", "鍵が未発行"):
        assert note in pr.summary
    texts = (pr.summary, *(ask(pr, f"/handoff {command}") for command in ("status", "resume")))
    assert ["base branch has moved" in text for text in texts] == [False, True, True]


@on_both_databases
def test_hostile_text_in_every_field_stays_text(app, repo):
    for number, text in enumerate(HOSTILE):
        body = "\n".join(f"{name}: {text}" for name in Field if name is not Field.CURRENT_HEAD_SHA)
        pr = repo.open_pull(f"@team/x-{number}`|<b>", f"CURRENT_HEAD_SHA: {repo.branches['main']}\n{body}", title=text)
        pr.push(message=text, author="dev")
    app.settle()
    for pr in repo.pulls.values():
        assert pr.status.state == "failure"
        assert_inert(pr.summary)


def test_the_summary_does_without_the_commits_if_github_cannot_compare(app, repo):
    pr = open_with_header(repo, "a")
    app.gh.fail("GET", f"{repo.full_name}/compare", status=422, times=None, message="This diff is taking too long")
    pr.push()
    app.settle()
    assert (f"/handoff sync {pr.head}" in pr.summary, "no such commit" in pr.summary) == (True, False)


def test_a_renamed_app_keeps_its_summary(app, repo):
    pr = open_with_header(repo, "a")
    app.settle()
    app.gh.slug += "-2"
    pr.comments[0].author = app.gh.bot_login
    pr.push()
    app.settle()
    assert ["STALE" in comment.body for comment in pr.comments] == [True]


@pytest.mark.parametrize("passes", [False, True])
def test_many_commits_come_after_the_line_to_copy_and_alarm_only_if_they_block(app, repo, passes):
    repo.commit("main", {".github/handoff.yml": f"fail_on_stale: {'unexpected' if passes else 'always'}"})
    pr = open_with_header(repo, "a", AUTHORIZED_ACTIONS="push")
    handed = pr.head[:7]
    for number in range(1, 26):
        pr.push(message=f"step {number}.")
    app.settle()
    opening = ["25 commits since then"] if passes else [f"/handoff sync {pr.head}", f"`{handed}` is **25 commits"]
    places = [pr.summary.index(text) for text in (*opening, "(5 earlier, not shown)", "step 6.", "step 25.")]
    assert places == sorted(places)
    assert (pr.status.state == "success", "behind" not in pr.summary) == (passes, passes)


def test_the_lineage_is_a_list_that_fits_a_phone(app, repo, ask):
    open_with_header(repo, "a", "design", EXECUTOR="Codex", TERMINAL_RECEIPT="設計に合意").merge()
    pr = open_with_header(repo, "b", "build", PREDECESSOR_WORK_ITEM="design", SUCCESSOR_WORK_ITEM="launch")
    app.settle()
    rows = "- #1 **design** (done) · Codex\n  - Finished: 設計に合意\n"
    rows += "- #2 (this) **build** (active)\n- **launch** (planned)"
    for text in (pr.summary, ask(pr, "/handoff lineage")):
        assert (rows in text, "|---" in text) == (True, False)
