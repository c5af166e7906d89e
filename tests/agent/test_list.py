"""`list`."""

from functools import partial

import pytest
from rich.cells import cell_len

from bot.checkout.sources.search import open_repo
from bot.render.listing import Screen
from bot.work.listing import list_work
from tests.agent.conftest import Agent
from tests.harness import header, open_with_header

ESCAPE = "\x1b]0;title\x07\x1b[2J\x9b31m\u202e"


@pytest.fixture
def shop(gh, monkeypatch):
    for name, value in {"GITHUB_API_URL": gh.url, "GH_TOKEN": gh.user_token("dev"), "GH_REPO": "acme/shop"}.items():
        monkeypatch.setenv(name, value)
    return gh.add_repo("acme/shop")


@pytest.fixture
def user(tmp_path):
    return Agent("user", tmp_path)


def monday(shop):
    policy = "approvers: [aki]\nneeds: {merge: [approval]}\nrequire_header: ['claude/*']"
    shop.commit("main", {".github/handoff.yml": policy})
    shop.open_issue("WORK_ITEM_ID: 請求書のPDF出力\nEXECUTOR: Codex\nNEXT_ACTION: テンプレートを選んで、見本を一枚作る")
    active = open_with_header(shop, "a", "20261221-refund-api-rounding-part-1-backend", EXECUTOR="Claude Code")
    active.comment(f"/handoff approve merge {active.head}", "aki")
    shop.add_check(active.head, "test")
    next_action = "端数の丸めを監査して、負の金額のテストを足す。終わったら Claude Code に引き継ぐ"
    stale = open_with_header(
        shop,
        "b",
        "20261221-refund-api-rounding-part-2-backend",
        EXECUTOR="Cursor",
        NEXT_ACTION=next_action,
        BLOCKERS="本番DBの権限待ち",
    )
    shop.add_status(stale.push(), "ci", "failure")
    shop.add_check(open_with_header(shop, "c", "返金画面", EXECUTOR="Codex").head, "test", status="in_progress")
    open_with_header(shop, "d", "返金画面", EXECUTOR="Codex")
    shop.open_pull("claude/no-header")
    shop.open_pull("by-a-person")
    open_with_header(shop, "e", "old").merge()
    for body in ("WORK_ITEM_ID: old", "WORK_ITEM_ID: 返金画面", "A bug report"):
        shop.open_issue(body)
    shop.open_issue("WORK_ITEM_ID: wish", author="outsider")


def test_all_work_in_order(shop, user):
    monday(shop)
    items = user.json("list")["items"]
    assert [(item["number"], item["turn"], item["state"], item["verdict"], item["ci"]) for item in items] == [
        (3, "person", "blocked", "BLOCKED_STALE_STATE", "failed"),
        (6, "person", "blocked", "BLOCKED_IDENTITY", "none"),
        (2, "agent", "active", "OK", "passed"),
        (4, "agent", "waiting", "AWAITING_APPROVAL", "running"),
        (5, "agent", "waiting", "AWAITING_APPROVAL", "none"),
        (1, "planned", "planned", None, None),
    ]
    assert [item["duplicates"] for item in items[2:5]] == [[], ["acme/shop#5"], ["acme/shop#4"]]
    assert (items[0]["executor"], items[0]["repository"], items[0]["next_action"][:2]) == (
        "Cursor",
        "acme/shop",
        "端数",
    )
    assert [(item["work_item"], item["state"]) for item in user.json("list", "--all")["items"][6:]] == [("old", "done")]


@pytest.mark.parametrize("whole", ["plan", "pull"])
def test_resume_names_every_part_of_work_that_was_split(team, whole):
    repo, user = team.repo, team.clone("user")
    if whole == "plan":
        repo.open_issue("WORK_ITEM_ID: whole\nSUCCESSOR_WORK_ITEM: docs")
    else:
        team.pr.edit("WORK_ITEM_ID: whole\nSUCCESSOR_WORK_ITEM: docs"), team.pr.close()
    plans = [repo.open_issue(body) for body in ("WORK_ITEM_ID: docs", "WORK_ITEM_ID: ui\nPREDECESSOR_WORK_ITEM: whole")]
    repo.open_issue("WORK_ITEM_ID: spam\nPREDECESSOR_WORK_ITEM: whole", author="outsider")
    parts = f"its ID:\n- #{plans[0].number} docs (planned)\n- #{plans[1].number} ui (planned)\n"
    assert parts + "\n" in user.json("resume", "whole")["brief"]
    user.git("push", "origin", "HEAD:refs/heads/api")
    api = repo.open_pull("api", "WORK_ITEM_ID: api\nPREDECESSOR_WORK_ITEM: whole")
    said = f"{parts}- #{api.number} api (active)\n\nYou are resuming acme/shop #{api.number}"
    assert said in user.json("resume", "whole")["brief"]


def test_piped_it_is_one_plain_line_for_each(shop, user):
    monday(shop)
    result = user.run("list")
    assert [len(line.split("\t")) for line in result.stdout.splitlines()] == [10] * 6
    assert "need no header" in result.stderr


@pytest.mark.parametrize("width", [80, 160])
def test_it_fits_the_terminal_and_tells_similar_ids_apart(shop, tmp_path, width):
    monday(shop)
    text = list_work(partial(open_repo, tmp_path), screen=Screen(width, colour=False)).text
    assert max(map(cell_len, text.splitlines())) <= width
    for part in ("BLOCKED_STALE_STATE", "本番DBの権限待ち", "請求書のPDF出力", "t-1-", "t-2-", "same ID is open in #5"):
        assert part in text


def test_text_from_github_cannot_reach_the_terminal_as_codes(shop, user, tmp_path):
    shop.open_pull("a", title=ESCAPE)
    open_with_header(
        shop, "b", f"a{ESCAPE}", EXECUTOR=f"b{ESCAPE}", NEXT_ACTION=f"c\t{ESCAPE}", BLOCKERS=f"[red]{ESCAPE}"
    )
    shown = [
        user.run("list").output,
        user.run("list", "--json").output,
        list_work(partial(open_repo, tmp_path), screen=Screen(80, colour=False)).text,
    ]
    shown += [user.run("report", "#2").output, user.run("report", "#2", "--json").output]
    assert [text for text in shown if set(text) & set("\x1b\x07\x9b")] == []


def test_repositories_are_joined_and_one_that_cannot_be_read_hides_nothing(gh, shop, user):
    shop.open_issue("WORK_ITEM_ID: api")
    api = gh.add_repo("acme/api")
    open_with_header(api, "a", "api"), open_with_header(api, "b", "other")
    gh.fail("GET", "acme/api/issues/2/comments")
    result = user.json("list", "--repo", "acme/gone", "--repo", "acme/shop", "--repo", "acme/api")
    assert [(item["work_item"], item["verdict"]) for item in result["items"]] == [
        ("other", "UNVERIFIED"),
        ("api", "OK"),
    ]
    assert (result["status"], [error["repository"] for error in result["errors"]]) == ("UNVERIFIED", ["acme/gone"])


@pytest.mark.parametrize("policy", ["", "fail_on_stale: new-work", "risk: {standard: ['*']}"])
def test_it_keeps_to_its_budget_and_says_what_that_left_out(gh, shop, user, policy):
    shop.commit("main", {".github/handoff.yml": policy})
    for number in range(12):
        pr = shop.open_pull(f"b{number}")
        pr.comment(header(pr.head, f"job-{number}"), "maintainer" if number % 2 else "dev")
        pr.push()
        shop.open_issue(f"WORK_ITEM_ID: plan-{number}").comment("Agreed")
        shop.open_issue("A bug report").comment("Me too")
    shop.permissions["maintainer"] = "write"
    result = user.json("list")
    assert len(gh.calls) <= 10 + 4 * 12 + 12
    assert len(result["items"]) == 24
    assert any("cut short" in note for note in result["notes"])


def test_every_plan_is_shown_as_its_comments_left_it(shop, user):
    plans = [shop.open_issue(f"WORK_ITEM_ID: p{number}\nEXECUTOR: Codex") for number in range(14)]
    for plan in plans:
        plan.comment("/handoff to Cursor")
    plans[0].comment("/handoff finish not needed")
    result = user.json("list")
    assert ([item["executor"] for item in result["items"]], result["notes"]) == (["Cursor"] * 13, [])
    *others, last = user.json("list", "--all")["items"]
    assert (others, last["work_item"], last["state"], last["turn"]) == (result["items"], "p0", "done", None)
