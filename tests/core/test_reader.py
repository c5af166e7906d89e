"""Where a header is found, where it ends, and what is never one."""

import pytest

from bot.core.header.model import Reading
from bot.core.header.reader import MAX_TEXT_BYTES, read_header
from bot.render.words import words

SHA = "c0ffee1234abcd5678ef901234567890abcdef12"
HEADER = f"WORK_ITEM_ID: inv-7\nCURRENT_HEAD_SHA: {SHA}"
VALUES = {"WORK_ITEM_ID": "inv-7", "CURRENT_HEAD_SHA": SHA}


def values(text):
    header = read_header(text).header
    assert header.problems == {}
    return header.values


def each_line(form, between="\n"):
    return between.join(form.format(key=key, value=value) for key, value in VALUES.items())


@pytest.mark.parametrize(
    "form",
    [
        "{key}:{value}",
        "{key} = {value}",
        "{key}：　{value}　",
        "{key}＝{value}",
        "    {key}: {value}",
        "\t{key}:\t{value}",
        "　{key}:\xa0{value}\u200b",
        "* {key}: {value}",
        "12. {key}: {value}",
        "１．{key}: {value}",
        "・{key}：{value}",
        "- [x] {key}: {value}",
        "📌 {key}: {value}",
        "**{key}**: **{value}**",
        "**{key}:** {value}  ",
        "__{key}__: _{value}_",
        "__{key}:__ {value}",
        "**{key}: {value}**",
        "**{key}: `{value}`**",
        "**`{key}`**: **`{value}`**",
        "`{key}: {value}`",
        "`{key}`: `{value}` (checked)",
        "【{key}】{value}",
        "{key}: 「{value}」",
        "{key} (required): {value}",
        '  "{key}": "{value}",',
        "{key}: {value}\\",
        "{key}: {value}<br>",
        "{key}: {value} <!-- a hint -->",
        "<!-- a hint --> {key}: {value}",
        "{key}: <!-- a\n  long hint -->\n{value}",
        "<b>{key}</b>: <code>{value}</code>",
        "<li>{key}: {value}</li>",
        "| `{key}` | {value} |",
        "| **{key}:** | {value}",
        "{key} | {value}",
        "<tr><td>{key}</td><td>{value}</td></tr>",
        "<tr>\n<th>{key}</th>\n<td>{value}</td>\n</tr>",
        "## {key}: {value}",
        "### {key}\n\n{value}\n",
        "**{key}**\n{value}\n",
        "{key}:\n  `{value}`",
        "{key}:\n\n{value}\n",
        "- {key}:\n  - {value}",
        "{key}:\n```\n{value}\n```",
        "{key}: [{value}](https://example.com/x)",
    ],
)
def test_forms_of_a_field_line(form):
    assert values(each_line(form)) == VALUES


@pytest.mark.parametrize(
    "between",
    [
        "\r\n",
        "\r",
        "\n\n\n",
        "\n---\n",
        "\n\n## Where\n",
        "\n\n**Where**\n",
        "\n\nWhere:\n",
        "\n\n■ 対象\n",
        "\n\nWhere\n=====\n\n",
        "\n<!-- x -->\n",
        "\nTICKET: 4\n",
        "\n\nDue date: Friday\n",
        "\n(taken over today)\n",
        "<br/>",
        "\\n",
        "\\r\\n",
        " ",
        ", ",
        " | ",
    ],
)
def test_what_may_stand_between_fields(between):
    assert values(each_line("{key}: {value}", between)) == VALUES


@pytest.mark.parametrize(
    "key",
    [
        "work-item-id",
        "work\u2011item\u2011id",
        "Work Item Id",
        "workItemId",
        "ｗｏｒｋ＿ｉｔｅｍ＿ｉｄ",
        r"WORK\_ITEM\_ID",
        "WORK_\u200bITEM_ID",
    ],
)
def test_spellings_of_a_key(key):
    assert values(f"\ufeff{key}: inv-7") == {"WORK_ITEM_ID": "inv-7"}


@pytest.mark.parametrize(
    "text",
    [
        f"# PR: Send invoices\n\n{HEADER}",
        f"引き継ぎます。\n{HEADER}\n\nよろしくお願いします。\nROLE: 読者",
        f"Branch: old\n\nThat was before.\n\n{HEADER}",
        f"Branch: old\n~~~yaml\n{HEADER}\n~~~\nRole: viewer",
        f"```\n{HEADER}",
        f"<details>\n<summary>Handoff</summary>\n{HEADER}\n</details>",
        f"<details><summary>Handoff</summary>{HEADER}</details>",
        f"<pre>{HEADER}</pre>",
        f"1. Steps\n   ```\n   WORK_ITEM_ID: inv-7\n   CURRENT_HEAD_SHA: {SHA}\n   ```",
        f"> WORK_ITEM_ID: inv-6\n\n{HEADER}",
        f"> Ready?\n>\n{HEADER}",
        f"> Ready?\n```\n{HEADER}\n```",
        f"{'> ' * 500}deep\n\n{'- ' * 500}deep\n\n{HEADER}",
        f"<!--\nWORK_ITEM_ID: sample-1\n\n```\n-->\n{HEADER}",
        f"Hints start with `<!--`.\n{HEADER}\n<!-- end -->",
        f"A stray <!-- here.\n\n{HEADER}\n\n<!-- end -->",
        f"Styles the <blockquote> tag.\n\n{HEADER}",
        f"{HEADER}\n\n```yaml\nrole: admin\n```",
        f"{HEADER}\n\n## Team\n\n| Role | Person |\n|---|---|\n| Lead | Aki |",
        f"{HEADER}\n\nThanks\n\nRole: viewer",
        f"{HEADER}\n\n## Changes\n- Add a second kind of user\n- Role: viewer",
        f"{HEADER}\n🤖 Generated with a tool",
        f"## Handoff\\n\\n```\\nWORK_ITEM_ID: inv-7\\nCURRENT_HEAD_SHA: {SHA}\\n```\\n",
        f"| WORK_ITEM_ID | inv-7 |\n|:--|:--|\n| CURRENT_HEAD_SHA | {SHA} |",
    ],
)
def test_surroundings_change_nothing(text):
    assert values(text) == VALUES
    assert read_header(text).notes == ()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Looks fine. 確認しました。",
        "Deployed!\n\nBranch: main\nHead SHA: abc1234\nWork item: 88\nRepository: acme/site",
        "> Is it ready?\n> Branch: main\n\nYes.",
        "<!-- preview-bot -->\n| Name | Status |\n|---|---|\n| site | Ready |",
        "| Work item ID | Title |\n|---|---|\n| 88 | Invoices |",
        "| WORK_ITEM_ID | CURRENT_HEAD_SHA |\n|---|---|",
        "Put WORK_ITEM_ID: inv-7 at the top.",
        "`WORK_ITEM_ID: inv-7` is the line to add.",
        "Still missing:\n- WORK_ITEM_ID\n- CURRENT_HEAD_SHA\n- tests",
        "WORK_ITEM_ID == other",
        "WORK_ITEM_ID: <id>\nCURRENT_HEAD_SHA: {{ sha }}\nAUTHORIZED_ACTIONS: TBD\nPROHIBITED_ACTIONS:\nBLOCKERS: none",
        "WORK_ITEM_ID:\nTERMINAL_RECEIPT:\n\nCorrects the totals.",
        "WORK_ITEM_ID:\nTERMINAL_RECEIPT:\n\n- Corrects the totals",
        "WORK_ITEM_ID:\nTERMINAL_RECEIPT:\nCloses #4",
        "WORK_ITEM_ID:\n合計の計算を直しました",
        "WORK_ITEM_ID:\n\nThanks",
        "AUTHORIZED_ACTIONS:\n- [ ] push\n- [ ] merge",
        "```sh\nprintf 'ROLE: a\\nWORK_ITEM_ID: inv-7\\n'\n```",
        'Try gh pr comment -b "ROLE: a\\nWORK_ITEM_ID: inv-7"',
    ],
)
def test_ordinary_texts_give_nothing(text):
    assert read_header(text) == Reading(None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (each_line("> {key}: {value}"), "in a quote"),
        (each_line(">> - **{key}**: {value}"), "in a quote"),
        (each_line("＞{key}: {value}"), "in a quote"),
        (each_line("- > {key}: {value}"), "in a quote"),
        ("> WORK_ITEM_ID:\n> inv-7", "in a quote"),
        ("> ```\n> WORK_ITEM_ID: inv-7\n> ```", "in a quote"),
        ("> Handoff\\n\\nWORK_ITEM_ID: inv-7", "in a quote"),
        (f"<blockquote>\n\n{HEADER}\n\n</blockquote>", "in a quote"),
        (f"> Earlier:\n{HEADER}", "blank line after the quote"),
        (f"<!--\n\n{HEADER}\n\n-->", "HTML comment"),
        (f"<!-- never closed\n\n{HEADER}", "HTML comment"),
        (f"See <!-- this\n{HEADER}\n--> here", "HTML comment"),
        (f"<details><!--\n\n{HEADER}\n\n--></details>", "HTML comment"),
        ("<!-- WORK_ITEM_ID: inv-7 -->", "HTML comment"),
        ("WORKITEM_lD: inv-7", "did you mean `WORK_ITEM_ID`"),
        ("WROK_ITEM_1D: inv-7", "did you mean `WORK_ITEM_ID`"),
        ("AUTHORISED_ACTIONS: none", "did you mean `AUTHORIZED_ACTIONS`"),
        ("AUTHORIZED_ACTIONS (after review): merge", "did you mean `AUTHORIZED_ACTIONS`"),
        ("| AUTHORIZED_ACTIONS | merge | after review |", "two columns"),
    ],
)
def test_a_header_that_was_not_read_is_explained(text, cause):
    reading = read_header(text)
    assert reading.header is None
    assert [cause in words(note) for note in reading.notes] == [True]


@pytest.mark.parametrize(("key", "field"), [("HEAD_SHA", "CURRENT_HEAD_SHA"), ("EXECUTER", "EXECUTOR")])
def test_a_near_miss_inside_a_header(key, field):
    reading = read_header(f"WORK_ITEM_ID: inv-7\n{key}: abc1234")
    assert reading.header.values == {"WORK_ITEM_ID": "inv-7"}
    assert tuple(map(words, reading.notes)) == (
        f"`{key}` on line 2 is not a field, so it was not read; did you mean `{field}`?",
    )


@pytest.mark.parametrize("between", ["\n\nIt replaces this one.\n\n", "\n\nOld header:\n", "\n```\n"])
def test_a_later_header_earns_a_note(between):
    text = f"{HEADER}{between}WORK_ITEM_ID: inv-6"
    assert values(text) == VALUES
    assert "later header" in words(read_header(text).notes[0])


def test_an_unfilled_template_does_not_hide_the_header_below():
    assert values(f"```\nWORK_ITEM_ID:\nROLE:\n```\n\n{HEADER}") == VALUES


def test_a_code_sample_inside_a_header_does_not_lose_a_revocation():
    text = f"{HEADER}\nNEXT_ACTION: run\n```\nmake test\n```\nAUTHORIZED_ACTIONS: none"
    assert values(text)["AUTHORIZED_ACTIONS"] is None


def test_the_limit_counts_bytes():
    full = HEADER + "\n" * (MAX_TEXT_BYTES - len(HEADER))
    assert values(full) == VALUES
    reading = read_header(full[:-1] + "あ")
    assert reading.header is None
    assert "262,144 bytes" in words(reading.notes[0])
