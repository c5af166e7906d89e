"""A chat runs the cycle by following the advice, and reads long results in parts."""
# ruff: noqa: F811

import json
import re

import pytest
from babel.messages.pofile import read_po

from bot.language import CATALOGUES
from bot.render.outcome import Outcome
from tests.chats.tools_client import calls_in, chat_as  # noqa: F401
from tests.cycle.chat import writable_repo
from tests.cycle.conftest import engine  # noqa: F401

CONTEXT = "entry: [README.md]\nparticipants:\n  判事: [judge.md]\n"
LONG = "".join(f"{number} 行目の記録です。\n" for number in range(16_000))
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
    assert (LONG in whole, ONE_LINE in whole, whole.endswith("Next: cycle_start()")) == (True, True, True)
    assert "They hold: entry: README.md, 判事: judge.md" in first
    chat("cycle_start")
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
    chat("cycle_prepare"), chat("cycle_start"), chat("cycle_stage", update={"state.md": "ours\n"})
    shop.commit("main", {"state.md": LONG})
    [(tool, arguments)] = calls_in(chat("cycle_apply", "BLOCKED_STALE_STATE")["next"])
    whole, first = read_whole(chat, tool, **arguments)
    assert LONG.strip() in whole
    resolved = json.loads(re.search(r"resolved=(\[.*\])", first)[1])
    chat.text("cycle_stage", update={"state.md": LONG + "ours\n"}, onto_tip=True, resolved=resolved)
    assert chat("cycle_apply")["commit"] == shop.resolve("main")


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
