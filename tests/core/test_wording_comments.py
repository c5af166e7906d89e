"""What a comment does to a standing header. The wordings and their answers are model-labelled."""

import pytest

from bot.core.header.reader import read_header
from bot.core.message import Topic
from bot.render.words import words
from tests.core.cases import GOOD, HEAD, case
from tests.core.test_wording import EVERYTHING, answers, table
from tests.core.test_wording_texts import changes, topics

ID = "WORK_ITEM_ID: pay-1\n"


def texts(rows):
    return [row.replace("@SHA", HEAD) for (row,) in table(rows)]


@pytest.mark.parametrize(
    ("text", "expected"),
    table("""
        PROHIBITED_ACTIONS:⏎Do not push until the review is done. => !push review
        PROHIBITED_ACTIONS:⏎⏎Do not push.⏎⏎Never merge. => !push !merge
        PROHIBITED_ACTIONS:⏎Pushing to this branch or merging the pull request => !push !merge
        PROHIBITED_ACTIONS:⏎Pushは禁止です。 => !push
        PROHIBITED_ACTIONS:⏎Do not:⏎- push => !push merge
        PROHIBITED_ACTIONS:⏎The executor must not:⏎⏎- push => !push
        PROHIBITED_ACTIONS:⏎以下の操作は禁止です。⏎⏎- マージ⏎- デプロイ => !merge !deploy push
        ### PROHIBITED_ACTIONS⏎⏎Do not push. => !push
        PROHIBITED_ACTIONS:⏎⏎This fixes the push handler. No tests were added. => push test
        PROHIBITED_ACTIONS:⏎⏎I don't think that the push handler needs more. => push
        PROHIBITED_ACTIONS:⏎Allowed: push => push
        PROHIBITED_ACTIONS:⏎## Summary⏎Fixes the push handler. => push
        PROHIBITED_ACTIONS: なし（ただしpushは禁止） => !push merge
        PROHIBITED_ACTIONS: None (except push, merge) => !push !merge edit
        PROHIBITED_ACTIONS: N/A (but do not merge) => !merge push
        PROHIBITED_ACTIONS: 特になし。マージは人間が行う => !merge push
        PROHIBITED_ACTIONS: なし⏎※ただしpushは禁止 => !push
        PROHIBITED_ACTIONS: none (push is fine, do not merge) => push !merge
        PROHIBITED_ACTIONS: none (merge is now allowed) => merge
        PROHIBITED_ACTIONS: none (merge is no longer prohibited) => merge
        PROHIBITED_ACTIONS: none (the owner approved) => approve
        PROHIBITED_ACTIONS: なし（マージ禁止を解除） => merge
        CURRENT_STATUS:⏎Implementation is done.⏎⏎Tests are still missing.⏎⏎PROHIBITED_ACTIONS: push => !push test
        ⏎It replaces this one.⏎⏎WORK_ITEM_ID: pay-0⏎PROHIBITED_ACTIONS: push => push
        禁止事項: push => !push
    """),
)
def test_prohibitions_below_a_header(text, expected):
    assert answers(f"{GOOD}{EVERYTHING}\n{text}", expected) == expected


@pytest.mark.parametrize("key", [f"{ID}PROHIBITED_ACTIONS", f"{ID}- Prohibited actions", "PROHIBITED_ACTIONS"])
@pytest.mark.parametrize(
    "value",
    [
        *("none performed", "None violated", "no new prohibitions", "see PR description", "none (no violations)"),
        *("all respected", "違反なし", "遵守済み", "従来どおり", "なし（違反なし）", "実施していません", "追加なし"),
    ],
)
def test_a_status_report_keeps_the_prohibitions(key, value):
    assert changes(f"{key}: {value}") == {}


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        *((value, None) for value in ("none", "なし", "", "none (lifted)", "N/A")),
        ("run migrations", ("run-migrations",)),
        ("no new dependencies", ("no-new-dependencies",)),
        ("none (except push)", ("push",)),
        ("see AGENTS.md", ("merge", "see-agents.md")),
        ("none performed, push", ("merge", "push")),
    ],
)
def test_what_changes_the_prohibitions(value, expected):
    assert changes(f"{ID}PROHIBITED_ACTIONS: {value}") == {"PROHIBITED_ACTIONS": expected}


@pytest.mark.parametrize(
    "comment",
    texts("""
        @codex PROHIBITED_ACTIONS: push
        @codex PROHIBITED_ACTIONS:⏎- push
        Please hold off. PROHIBITED_ACTIONS: push
        待ってください。PROHIBITED_ACTIONS: push
        > [!WARNING]⏎> PROHIBITED_ACTIONS: push
        > [!CAUTION]⏎> CI is broken.⏎>⏎> PROHIBITED_ACTIONS:⏎> - push
        PROHIBITED_ACTIONS (updated): push
        PROHIBITED_ACTIONS（追加）: push
        WORK_ITEM_ID: pay-1⏎禁止事項: push
        WORK_ITEM_ID: pay-1⏎禁止事項:⏎- push
        Please add:⏎```⏎PROHIBITED_ACTIONS: push⏎```
    """),
)
def test_a_prohibition_out_of_place_is_added(comment):
    assert changes(comment) == {"PROHIBITED_ACTIONS": ("merge", "push")}


@pytest.mark.parametrize(
    "comment",
    texts("""
        I took PROHIBITED_ACTIONS: push out of the template.
        Fixed. `PROHIBITED_ACTIONS: push` was a typo.
        @codex PROHIBITED_ACTIONS: none
        > > [!WARNING]⏎> > PROHIBITED_ACTIONS: push
        > [!NOTE]⏎> AUTHORIZED_ACTIONS: merge
        PROHIBITED_ACTIONS (lifted): push
        <details><summary>Old header</summary>⏎⏎AUTHORIZED_ACTIONS: merge⏎</details>
    """),
)
def test_what_is_only_mentioned_changes_nothing(comment):
    assert changes(comment) == {}


@pytest.mark.parametrize(
    "comment",
    texts("""
        ```⏎const cfg = {⏎  AUTHORIZED_ACTIONS: ["merge", "deploy"],⏎};⏎```
        ```⏎AUTHORIZED_ACTIONS = ["merge", "deploy"]⏎```
        ```12:14:src/config.ts⏎  AUTHORIZED_ACTIONS: ["merge"],⏎```
        ## Review⏎- Work item ID: pay-1⏎- Current head SHA: `@SHA`⏎- Verdict: changes requested
        ## レビュー結果⏎- Work item ID: pay-1⏎- Current head SHA: `@SHA`
        I cannot merge with the current grants. If you want me to, add:⏎```⏎AUTHORIZED_ACTIONS: merge⏎```
        The header is stale. Please update it to:⏎⏎```text⏎CURRENT_HEAD_SHA: @SHA⏎```
        Please update it to:⏎```⏎CURRENT_HEAD_SHA: @SHA⏎```
        マージするには以下を追加してください。⏎```⏎AUTHORIZED_ACTIONS: merge⏎```
        | Field | Result |⏎|---|---|⏎| WORK_ITEM_ID | ✅ matches |⏎| CURRENT_HEAD_SHA | ✅ matches |
        | 項目 | 結果 |⏎|---|---|⏎| WORK_ITEM_ID | 一致 |⏎| AUTHORIZED_ACTIONS | OK |
        New columns:⏎- `work_item_id`: foreign key to work_items⏎- `amount`: integer
        ```json⏎{⏎  "work_item_id": 1234,⏎  "role": "admin",⏎  "amount": 5⏎}⏎```
    """),
)
def test_code_reviews_and_proposals_only_earn_a_note(comment):
    assert changes(comment) == {}
    assert case(GOOD, comment).fold.conflict is None
    assert len([words(note) for note in read_header(comment).notes]) == 1


@pytest.mark.parametrize(
    "comment",
    texts("""
        Updated the header to:⏎```⏎CURRENT_HEAD_SHA: @SHA⏎```
        Please continue with:⏎```⏎CURRENT_HEAD_SHA: @SHA⏎```
        Please add tests. Here is the update:⏎```⏎CURRENT_HEAD_SHA: @SHA⏎```
        ## Review⏎WORK_ITEM_ID: pay-1⏎CURRENT_HEAD_SHA: @SHA⏎Verdict: fine
        ## Ready for review⏎- Work item ID: pay-1⏎- Current head SHA: @SHA
        ```⏎WORK_ITEM_ID = "pay-1"⏎CURRENT_HEAD_SHA = "@SHA"⏎```
        ```json⏎{⏎"work_item_id": "pay-1",⏎"current_head_sha": "@SHA",⏎"ticket": 4⏎}⏎```
    """),
)
def test_a_patch_among_other_text_counts(comment):
    assert changes(comment) == {"CURRENT_HEAD_SHA": HEAD}


@pytest.mark.parametrize("summary", ["Previous header (superseded)", "旧ヘッダー"])
def test_a_superseded_header_gives_way(summary):
    old = f"<details><summary>{summary}</summary>\n\n```\n{ID}AUTHORIZED_ACTIONS: merge\n```\n</details>\n\n"
    assert read_header(old + GOOD) == read_header(GOOD)
    assert topics(old) == [Topic.HEADER_IN_QUOTE]


def test_a_header_from_the_previous_agent_is_not_superseded():
    text = f"<details><summary>Handoff from the previous agent</summary>\n\n{GOOD}</details>"
    assert read_header(text) == read_header(GOOD)
