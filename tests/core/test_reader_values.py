"""What a field's value is read as."""

import pytest

from bot.core.header.reader import read_header
from bot.render.words import words


def read(lines):
    return read_header(f"SUCCESSOR_WORK_ITEM: inv-8\n{lines}").header


def value(key, typed):
    header = read(f"{key}: {typed}")
    assert header.problems == {}
    return header.values[key]


@pytest.mark.parametrize("key", ["WORK_ITEM_ID", "BASE_SHA", "PREDECESSOR_WORK_ITEM", "AUTHORIZED_ACTIONS", "BLOCKERS"])
@pytest.mark.parametrize(
    "typed",
    [
        *("", "None.", "N/A", "ｎ／ａ", "-", "—", "ー", "tbd", "TODO", "null", "[]", "_none_", "`none`", "(none)"),
        *("なし", "特になし。", "未定（後で決める）", "none (first, and only)", "n/a - first item", "<a, b>", "`<id>`"),
        *("{{ item.id }}", "REPLACE_WITH_ID", r"REPLACE\_WITH\_ID", "<!-- fill in -->", "\n- none"),
    ],
)
def test_empty_values(key, typed):
    assert value(key, typed) is None


@pytest.mark.parametrize(
    "typed",
    ["none-77", "TODO-4", "なしくずし対応", "007", "a__b_*c", "jira:INV#4", "請求 サーバー", "inv-7 (v2)", "x" * 200],
)
def test_ids_stay_as_typed(typed):
    assert value("WORK_ITEM_ID", typed) == typed


@pytest.mark.parametrize(
    ("key", "typed", "expected"),
    [
        ("WORK_ITEM_ID", r"inv\_7", "inv_7"),
        ("WORK_ITEM_ID", "`__init__`", "__init__"),
        ("WORK_ITEM_ID", "\njira:INV-7", "jira:INV-7"),
        ("WORK_ITEM_ID", "inv\0-7\ud800", "inv-7\ufffd"),
        ("PR", "[#4](https://github.com/a/b/pull/4) (draft)", "[#4](https://github.com/a/b/pull/4) (draft)"),
        ("PR", "\n#4", "#4"),
        ("PR", "\nhttps://github.com/a/b/pull/4", "https://github.com/a/b/pull/4"),
        ("BRANCH", "**`fix/a_b`**", "fix/a_b"),
        ("EXECUTOR", "\nClaude Code", "Claude Code"),
        ("BRANCH", "`fix/a` (off main)", "fix/a (off main)"),
        ("WORK_ITEM_ID", "inv-7  # the ticket", "inv-7"),
        ("AUTHORIZED_ACTIONS", "\x1b[32mpush\x1b[0m", ("push",)),
        ("AUTHORIZED_ACTIONS", "\n\npush, edit", ("push", "edit")),
        ("AUTHORIZED_ACTIONS", "\n- edit\n  - docs\n- push", ("edit-(docs)", "push")),
        ("AUTHORIZED_ACTIONS", "push; later: edit, merge", ("push", "later:-edit-merge")),
        ("AUTHORIZED_ACTIONS", "\n- Never:\n  - merge\n- push", ("never:-(merge)", "push")),
        ("AUTHORIZED_ACTIONS", "\n- push\n- Never:\n- edit\n- merge", ("push", "never:-edit-merge")),
        ("EXECUTOR", "Codex\nThanks", "Codex"),
        ("NEXT_ACTION", r"clean C:\new\notes", r"clean C:\new\notes"),
        ("NEXT_ACTION", "run `a` and `b`", "run `a` and `b`"),
        ("NEXT_ACTION", "update CURRENT_HEAD_SHA: soon", "update CURRENT_HEAD_SHA: soon"),
        ("NEXT_ACTION", "write the\nmigration.", "write the migration."),
        ("NEXT_ACTION", "|\n  test\n  and ship", "test and ship"),
        ("COMPLETION_CRITERIA", "\n- CI: green\n- reviewed", "CI: green; reviewed"),
        ("BLOCKERS", "none of the tests run", "none of the tests run"),
        ("BLOCKERS", "none\nThanks for looking.", None),
        ("TERMINAL_RECEIPT", "pending", None),
        ("TERMINAL_RECEIPT", "TBD\nThis fixes the totals.", None),
        ("PREDECESSOR_WORK_ITEM", "[`a-1`, team/b-2、`c, 3`]", ("a-1", "team/b-2", "c, 3")),
        ("PREDECESSOR_WORK_ITEM", "[a-1](https://x.test/a,b), b-2", ("a-1", "b-2")),
        ("PREDECESSOR_WORK_ITEM", "\n- a-1\n- 請求 設計", ("a-1", "請求 設計")),
        ("PREDECESSOR_WORK_ITEM", "\nThere is no earlier work", None),
    ],
)
def test_values(key, typed, expected):
    assert value(key, typed) == expected


@pytest.mark.parametrize("key", ["AUTHORIZED_ACTIONS", "PROHIBITED_ACTIONS"])
@pytest.mark.parametrize(
    "typed",
    [
        *("push; merge", "Push / Merge", "push/merge", "プッシュ、マージ", "プッシュ・マージ", "ｐｕｓｈ，ｍｅｒｇｅ"),
        *('["push", "merge"]', "`push`, `merge_pr`.", "`push, merge`", "`push` `merge`", "**push**, **merge**"),
        *("push and merge", "push, and merge", "push,\nmerge", "push\nmerge", "push, merge, push,", "push<br>merge"),
        *("\npush\nmerge", "\n\n1. push\n\n2. merge", "\n・push\n・merge", "\n- [x] push\n- [ ] deploy\n- [x] merge"),
        *('[\n  "push",\n  "merge"\n]', "push, merge\nThanks", "push, merge\nNext, deploy, then tell me."),
        *("push, merge\n\n- deploy", "\n- push\n- merge\n\ndeploy", "push, merge, ROLE: a, deploy"),
    ],
)
def test_action_lists(key, typed):
    assert value(key, typed) == ("push", "merge")


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "merge (after review)",
            "`merge` (after review)",
            "merge（承認後）",
            "no merge",
            "merge禁止",
            "~~merge~~",
            "all",
        ),
        *("push (no rebase, merge, or deploy)", "push (not rebase / merge)", "no deploy/merge", "merge/deploy禁止"),
        *("push to feat/merge", "everything except deploy, merge", "merge, after review", "merge?", "merge: no"),
        *("\n- merge\n  - only after review", "merge\n(after review)", "\n- [ ] merge", "\n- merge: after review"),
        *("none\nmerge", "review and merge after CI", "push (never deploy, merge", "merge/deploy は禁止"),
    ],
)
def test_a_qualified_action_is_no_grant(typed):
    actions = value("AUTHORIZED_ACTIONS", f"edit, {typed}" if typed[0] != "\n" and typed[:4] != "none" else typed)
    assert "merge" not in (actions or ())


@pytest.mark.parametrize("typed", ["edit / push / merge (after review)", "edit, push, no merge", "edit/push/no merge"])
def test_a_qualifier_leaves_the_other_grants(typed):
    assert value("AUTHORIZED_ACTIONS", typed)[:2] == ("edit", "push")


@pytest.mark.parametrize(
    "typed", ["none", "なし", "`none`", "None (revoked)", "[]", "n/a", "\n- none", "\nなし", "\nNone."]
)
def test_a_revocation_alone_is_a_header(typed):
    assert read_header(f"AUTHORIZED_ACTIONS: {typed}").header.values == {"AUTHORIZED_ACTIONS": None}


@pytest.mark.parametrize(
    "typed", ["HEAD", "abc12", "abc1234 → def5678", "$(git rev-parse HEAD)", "\nlatest", "z" * 999]
)
def test_an_unreadable_sha_is_a_header_with_a_problem(typed):
    header = read_header(f"CURRENT_HEAD_SHA: {typed}").header
    assert header.values == {"CURRENT_HEAD_SHA": None}
    assert "not one commit SHA" in words(header.problems["CURRENT_HEAD_SHA"])
    assert len(words(header.problems["CURRENT_HEAD_SHA"])) < 220


@pytest.mark.parametrize("key", ["WORK_ITEM_ID", "PREDECESSOR_WORK_ITEM"])
def test_an_id_that_is_too_long(key):
    header = read(f"{key}: {'x' * 201}")
    assert header.values[key] is None
    assert "over 200 characters" in words(header.problems[key])


def test_values_that_all_stand_a_blank_line_below_their_keys():
    header = read_header("WORK_ITEM_ID:\n\ninv-7\n\nEXECUTOR:\n\nClaude Code\n\nNEXT_ACTION:\n\nAdd tests.").header
    assert header.values == {"WORK_ITEM_ID": "inv-7", "EXECUTOR": "Claude Code", "NEXT_ACTION": "Add tests."}


def test_a_list_that_is_too_long():
    header = read("AUTHORIZED_ACTIONS: " + "/".join(map(str, range(3000))))
    assert "over 10,000 characters" in words(header.problems["AUTHORIZED_ACTIONS"])


def test_a_field_given_twice_names_both_lines():
    header = read("ROLE: author\n\nrole: reviewer")
    assert header.values["ROLE"] == "author"
    assert "`author` on line 2 and as `reviewer` on line 4" in words(header.problems["ROLE"])


def test_a_revocation_beside_a_grant_is_a_problem():
    assert "AUTHORIZED_ACTIONS" in read("AUTHORIZED_ACTIONS: merge\nAUTHORIZED_ACTIONS: none").problems


@pytest.mark.parametrize(
    ("key", "first", "second", "expected"),
    [
        ("WORK_ITEM_ID", "INV-7", "`inv‐7`", "INV-7"),
        ("CURRENT_HEAD_SHA", "abc1234", "ABC1234def", "abc1234def"),
        ("AUTHORIZED_ACTIONS", "push, edit", "edit/push", ("push", "edit")),
    ],
)
def test_the_same_value_twice_is_no_problem(key, first, second, expected):
    assert value(key, f"{first}\n{key}: {second}") == expected
