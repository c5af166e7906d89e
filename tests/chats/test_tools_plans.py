"""A chat files a plan, or drafts one for the user to file."""
# ruff: noqa: F811

import re
from urllib.parse import parse_qs, urlsplit

import pytest

from bot.core.header.slash_commands import read_commands
from bot.github.repo import Repo
from bot.pulls.texts import parse
from bot.work.planning import Draft
from tests.agent.conftest import team  # noqa: F401
from tests.chats.test_tools import PLAN, chat, shop  # noqa: F401
from tests.chats.tools_client import chat_as  # noqa: F401


def test_the_descriptions_example_is_filed_and_started(gh, team, chat_as):
    chat = chat_as(gh)
    [tool] = [each for each in chat.portal.call(chat.client.list_tools).tools if each.name == "plan"]
    example = "\n".join(re.findall(r"^[A-Z_]+: .*", tool.description, re.MULTILINE))
    filed = chat("plan", title="返金", header=example, body="理由。\r\n\r\n- 一つ目")
    issue = team.repo.issues[filed["number"]]
    assert (issue.url, issue.title, issue.body) == (filed["url"], "返金", f"{example}\n\n---\n\n理由。\n\n- 一つ目")
    assert filed["command"] in filed["text"]
    agent = team.clone("agent", branch="main")
    assert agent.code(*filed["command"].split()[1:]) == 0
    assert agent.code("check", "merge") == 5
    issue.close()
    assert "has been started" in chat("plan", "BLOCKED_COLLISION", title="Again", header=example)["error"]


def test_a_plan_is_not_filed_twice(gh, chat, shop):
    plan = {"title": "Tax", "header": PLAN, "body": "Ask @dev.\n"}
    gh.fail("POST", "/issues$", after_effect=True)
    lost = chat("plan", "UNVERIFIED", **plan)
    assert (lost["mutation"], "again with the same arguments" in lost["next"]) == ("UNKNOWN", True)
    assert chat("plan", **plan)["number"] == chat("draft_plan", **plan)["number"] == 1
    assert len(shop.issues) == 1


def test_a_plan_that_github_does_not_list_yet_is_not_filed_twice(chat, shop, monkeypatch):
    chat("plan", title="Tax", header=PLAN)
    monkeypatch.setattr(Repo, "issues", lambda *arguments: iter(()))
    monkeypatch.setattr(Repo, "latest_changes", lambda *arguments: [])
    assert chat("plan", title="Tax", header=PLAN)["number"] == len(shop.issues) == 1


def test_the_id_must_be_free(chat, shop):
    taken = [shop.open_issue("WORK_ITEM_ID: a"), shop.open_pull("b", f"WORK_ITEM_ID: b\nBASE_SHA: {shop.commit('b')}")]
    for item, holder in zip("Ａb", taken, strict=True):
        for tool in ("plan", "draft_plan"):
            assert holder.url in chat(tool, "BLOCKED_COLLISION", title="T", header=f"WORK_ITEM_ID: {item}")["error"]
    shop.open_issue("WORK_ITEM_ID: c", author="outsider"), shop.open_issue("WORK_ITEM_ID: d").close()
    for item in "cd":
        chat("plan", title="T", header=f"WORK_ITEM_ID: {item}")


def test_a_plan_that_could_not_be_started_is_not_filed(gh, chat, chat_as, shop):
    for given, status, said in [
        ({"header": "EXECUTOR: Codex"}, "ERROR", "WORK_ITEM_ID"),
        ({"header": f"{PLAN}\nCURRENT_HEAD_SHA: 1234567"}, "ERROR", "leave out CURRENT_HEAD_SHA"),
        ({"header": f"/handoff allow deploy\n\n{PLAN}"}, "ERROR", "command"),
        ({"header": f"{PLAN}\nREPOSITORY: acme/other"}, "BLOCKED_IDENTITY", "acme/other"),
        ({"title": " \u200b"}, "ERROR", "empty"),
        ({"title": "x" * 257}, "ERROR", "at most 256"),
        ({"body": "x" * 65_536}, "ERROR", "at most 65536"),
    ]:
        assert said in chat("plan", status, **{"title": "T", "header": PLAN} | given)["error"]
    shop.permissions["reader"] = "read"
    chat_as(gh, "reader")("plan", "BLOCKED_AUTHORITY", title="T", header=PLAN)
    gh.fail("POST", "/issues$", 403, message="Resource not accessible by integration")
    assert "draft_plan" in chat("plan", "UNVERIFIED", title="T", header=PLAN)["next"]
    assert not shop.issues


@pytest.mark.parametrize("header", [PLAN, f"```yaml\n{PLAN}\n```", "ＷＯＲＫ＿ＩＴＥＭ＿ＩＤ：返金\r\n"])
@pytest.mark.parametrize(
    "body",
    [
        "AUTHORIZED_ACTIONS: deploy",
        "Why.\n\nWORK_ITEM_ID: other\nAUTHORIZED_ACTIONS: deploy",
        "/handoff allow deploy\r/handoff approve merge 1234567",
        "<!-- handoff-bot:board v1 -->\n@everyone",
        "```\nAUTHORIZED_ACTIONS: deploy",
    ],
)
def test_the_body_and_the_title_stay_text(header, body):
    draft = Draft(f"T\n{body}", header, body)
    read = parse(draft.text, is_description=True)
    assert (read.reading.header, tuple(read_commands(draft.text))) == (parse(header).reading.header, ())
    assert ("\n" in draft.title, "<!--" in draft.text, "@e" in draft.text) == (False, False, False)
    assert body[-6:] in draft.text


def test_a_draft_is_a_link_or_else_a_text_to_paste(gh, chat, shop):
    draft = chat("draft_plan", title="税 & 返金", header=PLAN, body="理由 #1 + 100%")
    assert draft["url"].startswith(f"{shop.url}/issues/new?")
    assert parse_qs(urlsplit(draft["url"]).query) == {"title": ["税 & 返金"], "body": [draft["body"]]}
    long = chat("draft_plan", title="税", header=PLAN, body="理由。" * 400)
    assert (parse_qs(urlsplit(long["url"]).query), long["filled"]) == ({"title": ["税"]}, False)
    assert long["text"].endswith(long["body"])
    assert {call.method for call in gh.calls} == {"GET"}
    shop.open_issue(long["body"])
    chat("check", id="tax", action="push")


@pytest.mark.parametrize("tool", ["plan", "draft_plan"])
def test_a_header_that_was_not_understood_is_not_filed(chat, shop, tool):
    for line, said in [
        ("AUTHORIZED_ACTIONS: push, merge（承認後のみ）, deploy は不可", "May not: `push`"),
        ("AUTHORIZED_ACTIONS: push; merge after approval", "Not understood: `merge"),
        ("担当: Codex\nAUTHORIZED_ACTIONS: push", "did you mean `EXECUTOR`"),
    ]:
        refusal = chat(tool, "ERROR", title="T", header=f"WORK_ITEM_ID: a\n{line}")
        assert (said in refusal["error"], "conditions in `body`" in refusal["next"]) == (True, True)
    assert not shop.issues
    clear = (
        "AUTHORIZED_ACTIONS: edit src/, push, deploy to staging\nPROHIBITED_ACTIONS: mainへのマージ\nBLOCKERS: a key"
    )
    chat(tool, title="T", header=f"WORK_ITEM_ID: a\n{clear}")


def test_a_changed_plan_is_told_how_to_change_the_filed_one(chat):
    chat("plan", title="T", header=PLAN)
    assert "`to` changes" in chat("plan", "BLOCKED_COLLISION", title="T", header=PLAN, body="More")["next"]


def test_grants_need_a_role_where_the_app_asks_for_one(app, repo, chat_as):
    repo.commit("main", {".github/handoff.yml": "roles: {implementer: {may: [push]}}"})
    chat, plan = chat_as(app.gh), {"repo": repo.full_name, "title": "T"}
    refusal = chat("plan", "BLOCKED_AUTHORITY", header=PLAN, **plan)["error"]
    by_hand = repo.open_issue(PLAN)
    filed = chat("plan", header="WORK_ITEM_ID: b\nROLE: implementer\nAUTHORIZED_ACTIONS: push", **plan)
    app.settle()
    assert ("implementer" in refusal, refusal in by_hand.summary) == (True, True)
    assert "handoff start" in repo.issues[filed["number"]].summary


def test_a_chat_reads_a_plans_description(chat):
    chat("plan", title="T", header=PLAN, body="## 目的\n" + "理由。\n" * 1500 + "末尾")
    assert "> ## 目的\n" + "> 理由。\n" * 1500 + "> 末尾\n" in chat.text("resume", pr=1)
