"""The workflow starts a job for whatever the reader has something to say about, and none for talk."""

import ast
import importlib
from pathlib import Path

import pytest

from bot.core import markers
from bot.core.header.model import MARKER_FIELDS
from bot.pulls.texts import parse
from tests.conditions import starts_job
from tests.core.cases import GOOD, HEAD
from tests.core.test_wording import CASES

TALK = [
    "LGTM",
    "Looks good to me, thanks! 🎉",
    "@codex review",
    "Could you rename `user_id`? The second item in the list is off by one.",
    "I pushed a fix, and CI passes now: https://github.example/acme/shop/actions/runs/1",
    "This should work. Go ahead and merge.",
    "ありがとうございます！　作業を続けます。確認しました（問題なし）。",
]


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for each in value:
            yield from strings(each)


def wordings():
    """Every text in the reader's tests: their parameters, and the strings in their source."""
    found = {each["text"] for each in CASES}
    for path in (Path(__file__).parents[1] / "core").glob("test_*.py"):
        found.update(
            strings([node.value for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Constant)])
        )
        for test in vars(importlib.import_module(f"tests.core.{path.stem}")).values():
            found.update(strings([mark.args for mark in getattr(test, "pytestmark", [])]))
    return sorted(text for text in found if len(text) < 2000)


def comment(text, action="created", **more):
    return "issue_comment", {
        "action": action,
        "comment": {"body": text},
        "issue": {"body": GOOD, "comments": 3},
        **more,
    }


def retyped(text):
    """In other cases and widths, and with other things between the words."""
    wide = text.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)})
    yield from (text, text.lower(), text.title(), wide, wide.lower(), wide[:2] + text[2:], "\u200b".join(text))
    yield from (text.replace("_", between) for between in ("", " ", "-", "\\_", "＿", "\u3000", "\xa0"))


def test_no_wording_that_the_reader_takes_is_skipped():
    spoken = [text for text in wordings() if parse(text).speaks]
    assert len(spoken) > 250
    assert [text for text in spoken if not starts_job(*comment(text))] == []


def test_no_key_or_command_is_skipped_however_it_is_typed():
    keys = [
        *MARKER_FIELDS,
        *(f"{word}_ACTIONS" for word in ("FORBIDDEN", "DISALLOWED", "DENIED", "BANNED", "NOT_ALLOWED")),
    ]
    lines = [f"{key}: {HEAD if 'SHA' in key else 'push'}" for key in (*keys, "禁止操作", "作業ID", "許可操作")]
    lines += ["/handoff", "/handoff、help", "/handoff approve 取り消し", "/handoff to Codex: 端数処理を確認する"]
    spoken = [text for line in lines for text in retyped(line) if parse(text).speaks]
    spoken += ["WORK_ITME_ID: pay-1", f"CURRENT_HAED_SHA: {HEAD}", "AUTHORISED_ACTIONS: push"]
    assert len(spoken) > 10 * len(lines)
    assert [text for text in spoken if not starts_job(*comment(text))] == []


@pytest.mark.parametrize("text", [*TALK, "/handoff back", "PROHIBITED_ACTIONS: push", f"{markers.SUMMARY}\nOK"])
def test_a_text_counts_wherever_it_is_written_edited_or_deleted(text):
    was = {"changes": {"body": {"from": text}}}
    pull = {"pull_request": {"body": GOOD}}
    events = [
        comment(text),
        comment(text, "deleted"),
        comment(text, "edited", changes={"body": {"from": "Thanks"}}),
        comment("Thanks", "edited", **was),
        ("pull_request_review", {"action": "submitted", "review": {"body": text}, **pull}),
        ("pull_request_review", {"action": "edited", "review": {"body": None}, **pull, **was}),
        ("issues", {"action": "opened", "issue": {"body": text, "comments": 0}}),
        ("issues", {"action": "closed", "issue": {"body": text, "comments": 0}}),
        ("issues", {"action": "edited", "issue": {"body": None, "comments": 2}, **was}),
    ]
    assert [starts_job(*event) for event in events] == [text not in TALK] * len(events)


def test_other_events(gh):
    repo = gh.add_repo("acme/shop")

    def jobs(change):
        gh.deliveries.clear()
        change()
        return [each.event for each in gh.deliveries if starts_job(each.event, each.payload)]

    assert jobs(lambda: repo.open_pull("a", GOOD)) == ["pull_request"]
    (pr,) = repo.pulls.values()
    assert jobs(lambda: pr.push({".github/handoff.yml": "board: true\n"})) == ["pull_request"]
    assert jobs(lambda: pr.edit(body="")) == ["pull_request"]
    assert jobs(lambda: pr.edit(title="Refunds")) == []
    assert jobs(lambda: pr.review("dev", "APPROVED")) == []
    assert jobs(lambda: repo.commit("main", {"a.py": "pass\n"})) == []
    assert jobs(lambda: repo.commit("main", {".github/handoff.yml": "board: false\n"})) == ["push"]
    assert jobs(pr.close) == ["pull_request"]
    assert starts_job("merge_group", {"action": "checks_requested"})
    assert starts_job("schedule", {}) and starts_job("workflow_dispatch", {})
