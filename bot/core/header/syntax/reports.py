"""Fields that are only talked about: a reviewer's `Current head SHA: …`, a table of checks, data, or a proposal."""

import re

from bot.core.header.model import MARKER_FIELDS, Field
from bot.core.header.syntax.fields import is_header, prohibitions_of, states_id
from bot.core.header.syntax.keys import field_meant, is_verbatim
from bot.core.header.syntax.prohibition_lists import names_action
from bot.core.header.syntax.runs import EVERYDAY_WORDS, Entry
from bot.core.header.syntax.values import plain, says_none
from bot.core.message import Topic
from bot.core.names import id_key, read_sha

_END_GRANTS = (Field.EXECUTOR, Field.ROLE)
_SIGNS = "✅✔✓☑❌✗✘⚠🟢🔴⭕"
_RESULT = re.compile(
    r"(?:match(?:es|ed)?(?: .*)?|mismatch|ok|ng|(?:in)?valid|present|correct|pass(?:ed)?|fail(?:ed)?|verified|stale"
    r"|up to date|不?一致|確認済み?|問題なし)(?: ?\(.*)?\W*+$"
)
_REVIEW = re.compile(
    r"\W*+(?:verdict|findings|reviewed by|(?:code |pr )?review(?: (?:results?|summary|report))?"
    r"|判定|指摘(?:事項)?|レビュー(?:結果|報告)?)\W*+$"
)
_REQUEST = re.compile(
    r"\b(?:if|please|you|should|to \w++,)[^.!?]{0,80}?\b(?:add|update|set|change|replace|post|paste)"
    r"(?: (?:it|this|these|the|your|following|header|lines?|description|comment|sha|to|with|in|as|follows))*+:\W*+$"
    r"|(?:以下|次|下記)(?:の(?:行|内容|ヘッダー?))?(?:を|に|のように)(?:ヘッダー?[にを])?(?:追加|追記|更新|変更|投稿)して"
    r"(?:ください|いただ|もらえ)"
)
_NOT_IN_FORCE = re.compile(
    r"\b(?:lifted|removed|cleared|old|previous(?:ly)?|before|was|example|proposed)\b|解除|削除|旧|前|例|案"
)


def without_reports(run: list[Entry], above: str = "", *, expected: bool = False) -> tuple[list[Entry], list[Entry]]:
    """The entries that count, and those that do not. A report may revoke the grants or add a prohibition, and no more.

    `above` is the line that introduces the run. Where a header is `expected`, it is no review and no proposal.
    """
    fields = [entry for entry in run if entry.shape.field]
    if not fields:
        return run, []
    above = "" if expected else id_key(above[-200:])
    has_id = states_id(fields)
    if any(map(_is_result, fields)) or _is_data(run, fields):
        doubts = dict.fromkeys(map(id, fields), Topic.REPORTED_KEY)
    elif not has_id and _REQUEST.search(above):
        doubts = dict.fromkeys(map(id, fields), Topic.PROPOSED_KEY)
    elif not has_id or (not expected and _is_review(run, fields, above)):
        doubts = {id(entry): Topic.PROSE_KEY for entry in fields if _is_prose(entry)}
        doubts |= {id(entry): Topic.REPORTED_KEY for entry in fields if entry.is_assignment}
    else:
        doubts = {}
    is_patch = bool(doubts) and is_header([entry for entry in fields if id(entry) not in doubts])
    kept: list[Entry] = []
    dropped: list[Entry] = []
    for entry in run:
        entry.doubt = doubts.get(id(entry))
        if not entry.doubt or restricts(entry) or (is_patch and entry.shape.field in _END_GRANTS):
            kept.append(entry)
            entry.only_adds |= bool(entry.doubt)
        else:
            dropped.append(entry)
    return kept, dropped


def with_renamed_prohibitions(run: list[Entry]) -> list[Entry]:
    """Reads `PROHIBITED_ACTIONS (updated)` and, beside a marker, `禁止事項` as prohibitions that are added."""
    has_marker = any(entry.shape.field in MARKER_FIELDS and is_verbatim(entry.shape.key) for entry in run)
    return [_renamed(entry, has_marker) if not entry.shape.field else entry for entry in run]


def restricts(entry: Entry) -> bool:
    """Whether the entry revokes the grants, or prohibits an action. `none performed` does neither."""
    lines = [line for line in (entry.value, *(line.body for line in entry.more)) if line]
    if entry.shape.field is Field.AUTHORIZED_ACTIONS:
        return len(lines) == 1 and says_none(lines[0])
    if entry.shape.field is not Field.PROHIBITED_ACTIONS or not lines or lines[0].startswith(("✅", "✔", "✓")):
        return False
    items = prohibitions_of(entry)
    is_custom_name = "_" in entry.value and " " not in entry.value
    return items is None or any(is_custom_name or names_action(item) for item in items)


def _renamed(entry: Entry, has_marker: bool) -> Entry:
    bare, _, remark = entry.shape.key.partition("(")
    if entry.shape.is_row or not (has_marker or bare.strip() == Field.PROHIBITED_ACTIONS):
        return entry
    if field_meant(bare) is not Field.PROHIBITED_ACTIONS or _NOT_IN_FORCE.search(remark.lower()):
        return entry
    shape = entry.shape._replace(field=Field.PROHIBITED_ACTIONS, key=Field.PROHIBITED_ACTIONS)
    renamed = Entry(entry.number, shape, entry.more, entry.section, only_adds=True)
    return renamed if restricts(renamed) else entry


def _is_prose(entry: Entry) -> bool:
    return not is_verbatim(entry.shape.key) and entry.shape.key != Field.PR


def _is_review(run: list[Entry], fields: list[Entry], above: str) -> bool:
    """Whether keys that are all prose stand under a review's title or beside its verdict, and hand nothing over."""
    if any(is_verbatim(entry.shape.key) or entry.shape.field is Field.EXECUTOR for entry in fields):
        return False
    return any(_REVIEW.match(text) for text in (above, *(id_key(entry.shape.key) for entry in run)))


def _is_result(entry: Entry) -> bool:
    """Whether the outcome of a check, like `✅ matches`, stands where an ID or a SHA belongs."""
    if entry.shape.field not in (Field.WORK_ITEM_ID, Field.CURRENT_HEAD_SHA):
        return False
    value = id_key(plain(entry.value[:200]))
    rest = value.lstrip(f"{_SIGNS}\ufe0f ")
    if rest == value:
        return entry.shape.is_row and bool(_RESULT.match(value))
    return not rest or bool(_RESULT.match(rest)) or (entry.shape.is_row and not read_sha(rest))


def _is_data(run: list[Entry], fields: list[Entry]) -> bool:
    """Whether a `work_item_id` is an application's own: it has no other field beside it, and other data or a gloss."""
    own = [entry for entry in fields if entry.shape.field not in EVERYDAY_WORDS]
    if len(own) != 1 or own[0].shape.field is not Field.WORK_ITEM_ID:
        return False
    key, value = own[0].shape.key, own[0].value
    if key.isupper() or not key.replace("_", "").isalpha():
        return False
    has_other_data = any(entry.value and not (entry.shape.field or field_meant(entry.shape.key)) for entry in run)
    return has_other_data or value.rstrip(",").isdigit() or (own[0].shape.body.startswith("`") and " " in value)
