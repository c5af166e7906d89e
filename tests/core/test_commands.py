import pytest

from bot.core.header.reader import MAX_TEXT_BYTES
from bot.core.header.slash_commands import Command, read_commands


@pytest.mark.parametrize(
    "text",
    [
        *(
            "/handoff status",
            "/HandOff  STATUS ",
            "／ｈａｎｄｏｆｆ　ｓｔａｔｕｓ",
            "\ufeff/hand\u200boff\xa0status",
            "   /handoff status",
        ),
        *("Please:\r\n/handoff status\r\nThanks", "> Why?\n\n/handoff status", "```\na\n```\n/handoff status"),
        *("/handoff status <!-- again -->", "A stray `\n\n/handoff status\n\nand `", "- a\n\n    /handoff status"),
        *("Done.\\n/handoff status", "Ran `a`\n/handoff status\nand `b`"),
    ],
)
def test_a_command_is_found(text):
    assert read_commands(text) == (Command("status", "", None),)


@pytest.mark.parametrize(
    "text",
    [
        *("Send /handoff status", "/handoffs", "/handoff/docs", "`/handoff status`", "- /handoff status"),
        *("```\n/handoff status\n```", "````\n```\n/handoff status", "    /handoff status", "\t/handoff status"),
        *("Send `\n/handoff status\n` to ask", "<pre>\n/handoff status\n</pre>", "- a\n  ~~~\n  /handoff status"),
        *("> /handoff status", "> Send\n/handoff status", "<blockquote>\n/handoff status\n</blockquote>"),
        *("<!--\n\n/handoff status\n-->", "a <!--\n/handoff status\n-->", "> a\u2028/handoff status"),
    ],
)
def test_not_a_command(text):
    assert read_commands(text) == ()


def test_an_oversized_text_has_no_commands():
    assert read_commands("/handoff status" + "\n" * MAX_TEXT_BYTES) == ()


def test_commands_come_in_order_with_their_arguments_as_typed():
    assert read_commands("/handoff\n/handoff Check マージ  ＡBC\n/handoff stats") == (
        Command("", "", None),
        Command("check", "マージ  ＡBC", None),
        Command("stats", "", None),
    )


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("sync `ABC1234` (rebased)", {"CURRENT_HEAD_SHA": "abc1234"}),
        ("finish Merged as #4", {"TERMINAL_RECEIPT": "Merged as #4"}),
        ("set role: reviewer", {"ROLE": "reviewer"}),
        ("set AUTHORIZED_ACTIONS:", {"AUTHORIZED_ACTIONS": None}),
        ("set ROLE=reviewer\nBLOCKERS: なし\n\nThat is all.\n\nPR: 4", {"ROLE": "reviewer", "BLOCKERS": None}),
        (
            "set\n- ROLE: reviewer\n- AUTHORIZED_ACTIONS:\n  - レビュー",
            {"ROLE": "reviewer", "AUTHORIZED_ACTIONS": ("review",)},
        ),
        ("set\n\n```\nROLE: reviewer\n```", {"ROLE": "reviewer"}),
        ("set NEXT_ACTION: test\n/handoff status\nROLE: reviewer", {"NEXT_ACTION": "test"}),
        ("set ROLE: reviewer\n> AUTHORIZED_ACTIONS: merge", {"ROLE": "reviewer"}),
    ],
)
def test_patches(text, values):
    assert read_commands(f"/handoff {text}")[0].patch.values == values


@pytest.mark.parametrize(
    "text",
    [
        *("sync", "sync HEAD", "sync abc1234 def5678", "sync\nabc1234", "finish", "finish <receipt>", "finish TBD"),
        *("set", "set COLOUR: red", "set ROLE", "set\n\nNever mind.\n\nROLE: reviewer", "check abc1234"),
    ],
)
def test_a_slip_patches_nothing(text):
    assert read_commands(f"/handoff {text}")[0].patch is None


def test_set_reports_a_value_that_cannot_be_read():
    assert "CURRENT_HEAD_SHA" in read_commands("/handoff set CURRENT_HEAD_SHA: latest")[0].patch.problems
