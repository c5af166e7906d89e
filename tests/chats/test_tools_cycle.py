"""A chat runs the cycle by following the advice, and reads long results in parts."""
# ruff: noqa: F811

import json
import re
import unicodedata
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from babel.messages.pofile import read_po

from bot.language import CATALOGUES
from bot.render.outcome import Outcome
from tests.chats.tools_client import calls_in, chat_as  # noqa: F401
from tests.cycle.chat import writable_repo
from tests.cycle.conftest import engine  # noqa: F401

CONTEXT = "entry: [README.md]\nparticipants:\n  判事: [judge.md]\n"
LONG = "".join(f"{number} 行目の記録です。\n" for number in range(16_000))
STALE = "BLOCKED_STALE_STATE"
ONE_LINE = "".join(map(str, range(30_000)))


@pytest.fixture
def shop(gh, clock):
    repo = writable_repo(gh)
    files = {"README.md": "Run handoff cycle apply --to x\n", "judge.md": "You judge.\n", "state.md": "one\n"}
    repo.commit("main", {".github/handoff-context.yml": CONTEXT, **files})
    return repo


@pytest.fixture
def chat(gh, shop, engine, chat_as):
    return chat_as(gh, engine=engine)


def follow(chat, result, status="OK"):
    """Makes the first call that the result advises."""
    tool, arguments = next(calls_in(result["next"]))
    return chat(tool, status, **arguments)


def begin(chat, *records):
    follow(chat, chat("cycle_prepare", record=records))


def on_main(shop, path):
    return shop.store.commits[shop.branches["main"]].files.get(path)


def read_whole(chat, tool, **arguments):
    """Joins the parts that the advice leads to. Returns that, and the first part."""
    texts, parts = [], []
    while True:
        result = chat.result(tool, arguments)
        texts.append(text := result.content[0].text)
        assert (len(text) <= 100_000, result.structured_content) == (True, None)
        part, is_cut, footer = text.partition("\n")[2].partition("\n\nCut short: ")
        parts.append(part)
        if not is_cut:
            return "".join(parts), texts[0]
        kept = arguments if "the same other arguments" in footer else {}
        tool, given = next(calls_in(footer))
        arguments = kept | given


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_advice_leads_through_a_cycle(gh, chat, shop, language):
    gh.add_repo("acme/other")
    shop.commit("main", {".github/handoff.yml": f"language: {language}"})
    opening = {"with": ["判事"], "repo": "acme/shop"}
    prepared = chat("cycle_prepare", **opening)
    assert "Run handoff cycle apply --to x" in chat.text("cycle_prepare", **opening)
    step, called = prepared["next"], []
    while "cycle_prepare" not in step:
        for tool, arguments in calls_in(step, text="可。", add={"records/判決.md": "可。\n"}):
            called.append(tool)
            step = (result := chat(tool, **arguments))["next"]
        if tool == "cycle_submit":
            assert "可。" in chat.text("cycle_status", repo="acme/shop")
    assert called == ["cycle_start", "cycle_read", "cycle_submit", "cycle_stage", "cycle_apply"]
    assert result["commit"] == shop.resolve("main")
    [(tool, arguments), _] = calls_in(chat.text("cycle_status", repo="acme/shop"), record=[result["copy"]])
    assert "可。" in chat.text(tool, **arguments)


def test_long_files_and_a_long_diff_are_read_whole(chat, shop):
    shop.commit("main", {"README.md": LONG, "judge.md": ONE_LINE})
    whole, first = read_whole(chat, "cycle_prepare", **{"with": ["判事"]})
    assert (LONG in whole, ONE_LINE in whole, "expect" in first) == (True, True, False)
    assert "They hold: entry: README.md, 判事: judge.md" in first
    follow(chat, {"next": whole[-100:]})
    assert ONE_LINE in read_whole(chat, "cycle_read", name="判事")[0]
    chat("cycle_submit", name="判事", text=LONG)
    assert LONG.strip() in read_whole(chat, "cycle_status")[0]
    whole, first = read_whole(chat, "cycle_stage", add={"new.md": LONG})
    assert "".join(f"+{line}\n" for line in LONG.splitlines()) in whole

    [(tool, arguments)] = calls_in(first[-500:])
    chat("cycle_stage", add={"new.md": "short\n"})
    assert "has changed" in chat(tool, "ERROR", **arguments)["error"]
    chat("cycle_read", "ERROR", rest="more")


def test_a_conflict_in_a_long_file_is_read_and_resolved(chat, shop):
    begin(chat, "state.md")
    staged = chat("cycle_stage", update={"state.md": "ours\n"})
    shop.commit("main", {"state.md": LONG})
    [(tool, arguments)] = calls_in(follow(chat, staged, STALE)["next"])
    whole, first = read_whole(chat, tool, **arguments)
    assert LONG.strip() in whole
    resolved = json.loads(re.search(r"resolved=(\[.*\])", first)[1])
    text = chat.text("cycle_stage", update={"state.md": LONG + "ours\n"}, onto_tip=True, resolved=resolved)
    assert follow(chat, {"next": text})["commit"] == shop.resolve("main")


@pytest.mark.parametrize("started", [False, True])
def test_a_chat_does_not_start_on_files_that_only_another_chat_read(chat, shop, started):
    ours = chat("cycle_prepare")
    pin = shop.commit("main", {"README.md": "A teammate's line.\n"})
    theirs = chat("cycle_prepare")
    if started:
        follow(chat, theirs)
    for refusal in (follow(chat, ours, STALE), chat("cycle_start", "ERROR"), chat("cycle_start", STALE, expect=pin[0])):
        assert pin[:7] not in str(refusal)
        assert follow(chat, refusal)["files"] == theirs["files"]
    assert "A teammate's line." in chat.text("cycle_status")
    if not started:
        assert follow(chat, chat("cycle_status"))["phase"] == "running"


def test_a_chat_applies_only_a_diff_that_it_was_shown(chat, shop):
    begin(chat)
    ours, theirs = chat("cycle_stage", add={"a.md": "Ours.\n"}), chat("cycle_stage", add={"a.md": "Theirs.\n"})
    refusal = follow(chat, ours, STALE)
    blind = [refusal, chat("cycle_apply", "ERROR"), chat("cycle_read"), chat("cycle_prepare", "BLOCKED_PHASE")]
    assert (theirs["expect"] in str(blind), on_main(shop, "a.md")) == (False, None)
    assert "+Theirs." in chat.text("cycle_status")
    follow(chat, follow(chat, refusal))
    assert on_main(shop, "a.md") == b"Theirs.\n"


def test_a_record_is_found_and_read_before_it_is_updated(chat, shop):
    stored = "データ/" + unicodedata.normalize("NFD", "ガイド.md")
    shop.commit("main", {stored: "旧\n"})
    assert "give `with` any of 判事" in chat.text("cycle_prepare")
    begin(chat)
    assert chat("cycle_read", record=["データ/"])["files"][0]["content"] == f"{stored}\n"
    assert f"state.md\n{stored}\n" in chat.text("cycle_read", record=["."])
    assert "`add` never overwrites" in chat("cycle_stage", "ERROR", add={"データ/ガイド.md": "新\n"})["error"]
    update = {"データ/ガイド.md": "旧\n新\n"}
    assert follow(chat, chat("cycle_stage", STALE, update=update))["files"][0]["content"] == "旧\n"
    assert chat("cycle_read", record=list(update))["files"][0]["path"] == stored
    assert follow(chat, chat("cycle_stage", update=update))["files"] == [stored]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_an_update_changes_only_its_own_lines_of_a_windows_file(chat, shop, codec):
    def saved(text):  # Windows has another code for 髙 than Python writes.
        return text.replace("\n", "\r\n").encode(codec).replace("髙".encode("cp932"), b"\xfb\xfc")

    old = "".join(f"{number}. 髙橋さんの項目は未着手です。\n" for number in range(9)) + "以上"
    shop.commit("main", {"state.md": saved(old)})
    begin(chat, "state.md")
    if codec == "cp932":
        assert "cannot hold `✅`" in chat("cycle_stage", "ERROR", update={"state.md": old + "✅"})["error"]
    follow(chat, chat("cycle_stage", update={"state.md": "完了しました。\n" + old}))
    assert on_main(shop, "state.md") == saved("完了しました。\n" + old)


def test_a_review_branch_comes_with_the_link_to_its_pull_request(chat, shop):
    begin(chat)
    expect = chat("cycle_stage", append={"state.md": "two"})["expect"]
    proposed = chat("cycle_apply", to="記録/--三", expect=expect)
    for result in (proposed, chat("cycle_status"), follow(chat, proposed, "BLOCKED_PHASE")):
        link = urlsplit(re.search(r"^http\S+$", result["next"], re.MULTILINE)[0])
        assert unquote(link.path) == "/acme/shop/compare/main...記録/--三"
    pull = shop.open_pull("記録/--三", body=parse_qs(link.query)["body"][0])
    chat("check", pr=pull.number)


def test_no_advice_of_the_cycle_stays_a_command():
    from bot.server.chats.tools_advice import in_tools

    with (CATALOGUES / "ja/LC_MESSAGES/handoff.po").open("rb") as file:
        texts = [
            text
            for each in read_po(file)
            if re.search("handoff cycle [a-z]", str(each.id))
            for text in (each.id, each.string)
        ]
    assert len(texts) > 20
    for text in texts:
        step = re.sub(r"\{\w+\}", "'a=返金 b'", text)
        spelt = in_tools(Outcome("OK", step, {"next": step})).text
        assert not re.search(r"handoff cycle|--[a-z]|FILE", spelt), text
        assert list(calls_in(spelt))
