"""Find the handoff header in a text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from bot.core.header.asides import set_aside, with_superseded_quoted
from bot.core.header.model import ACTION_FIELDS, MARKER_FIELDS, Field, Header, Reading
from bot.core.header.syntax.blocks import Block, Line, scan, unquoted
from bot.core.header.syntax.characters import MAX_TEXT_BYTES, break_escaped, is_too_long, narrow, tidy
from bot.core.header.syntax.fences import holds_code, is_statement
from bot.core.header.syntax.fields import build_header, is_header, states_id
from bot.core.header.syntax.keys import field_meant, field_misspelt, field_named, is_deliberate, is_verbatim
from bot.core.header.syntax.reports import restricts, with_renamed_prohibitions, without_reports
from bot.core.header.syntax.runs import Entry, find_runs
from bot.core.header.syntax.values import is_empty, says_none, shown
from bot.core.message import Message, Topic

__all__ = ["MAX_TEXT_BYTES", "near_misses", "read_header"]

_MAX_NEAR_MISSES = 5
_SHORTEST_MARKER = len("WorkItemID:")
_SYNC = re.compile(r"/handoff:? ++sync:? ++`?[0-9a-f]{7}", re.IGNORECASE)
_SHOWS_CODE: dict[Block, Callable[[str], bool]] = {Block.FENCE_START: holds_code, Block.FENCED: is_statement}
_UNREAD = {
    Block.UNDER_QUOTE: Topic.HEADER_UNDER_QUOTE,
    Block.QUOTE: Topic.HEADER_IN_QUOTE,
    Block.COMMENT: Topic.HEADER_IN_COMMENT,
}


def read_header(text: str, *, expected: bool = False) -> Reading:
    """The text's first header, and notes on whatever looks like one but was not read. Never raises.

    Where a header is `expected`, as in a description, a sentence that names `WORK_ITEM_ID` gets a note too.
    """
    if is_too_long(text):
        return Reading(None, (Topic.TEXT_TOO_LONG(limit=MAX_TEXT_BYTES),))
    lines = list(with_superseded_quoted(list(scan(tidy(text)))))
    reading = _first_header(lines, expected)
    return replace(reading, notes=(*reading.notes, *islice(_buried_syncs(lines), 1)))


def _first_header(lines: list[Line], expected: bool) -> Reading:
    """A report that only revokes or prohibits is the text's header if there is no other."""
    strays: list[Entry] = []
    prose: list[Entry] = []
    report: list[Entry] = []
    aside = set_aside(lines)
    above = _lines_above(lines)
    runs = (
        without_reports(with_renamed_prohibitions(run), above.get(run[0].number, ""), expected=expected)
        for run in filter(None, find_runs(lines))
    )
    for run, dropped in runs:
        if not is_header(run):
            strays += run
            prose = prose or (dropped if is_header(dropped) or any(map(_reports_on_prohibitions, dropped)) else [])
        elif not any(entry.shape.field and not entry.only_adds for entry in run):
            report += run
            prose += dropped
        else:
            # Paragraphs may have cut the header in two. A part with an ID of its own is another header.
            rest = [other for other, _ in runs if is_header(other)]
            parts = [entry for other in rest if not states_id(other) for entry in other]
            added = _added([*report, *parts, *aside])
            header = build_header(run + added)
            notes = [*near_misses(run, header), *_prose_note(dropped)]
            held = {entry.number for entry in added}
            unread = ([entry for entry in other if entry.shape.field and entry.number not in held] for other in rest)
            if later := next(filter(None, unread), None):
                notes.append(Topic.LATER_HEADER(line=_start(later)))
            return Reading(header, (*notes, *_unread(lines, Block.UNDER_QUOTE)))
    if report := report + _added(aside):
        has_more = any(entry.shape.field is not Field.PROHIBITED_ACTIONS for entry in aside)
        return Reading(build_header(report), (*_prose_note(prose), *(_unread(lines, Block.QUOTE) if has_more else ())))
    slips = islice(_near_misses(strays, None, expected), _MAX_NEAR_MISSES)
    notes = [*slips] or [*islice(_handover_without_marker(strays), 1)]
    notes += _prose_note(prose)
    hidden = [*(note for block in _UNREAD for note in _unread(lines, block)), *_in_code(lines)]
    if expected and not (notes or hidden):
        notes += islice(_mentions(lines), 1)
    return Reading(None, (*notes, *hidden), attempted=bool(notes))


def _reports_on_prohibitions(entry: Entry) -> bool:
    return entry.shape.field is Field.PROHIBITED_ACTIONS and not is_empty(entry.value)


def _added(entries: list[Entry]) -> list[Entry]:
    """The prohibitions among the entries, as additions."""
    prohibitions = (entry for entry in entries if entry.shape.field is Field.PROHIBITED_ACTIONS)
    return [replace(entry, only_adds=True) for entry in prohibitions if entry.only_adds or restricts(entry)]


def _lines_above(lines: list[Line]) -> dict[int, str]:
    """For each line's number, the line before it that is not a fence's first. A label stands above itself."""
    above, last = {}, ""
    for number, block, text, _ in lines:
        above[number] = text if " " in text and text.rstrip().endswith(":") else last
        if block is not Block.FENCE_START:
            last = text if block is Block.TEXT else ""
    return above


def _prose_note(entries: list[Entry]) -> tuple[Message, ...]:
    """One note on keys that were only talked about. It names a marker if there is one."""
    entry = min(entries, key=lambda entry: entry.shape.field not in MARKER_FIELDS, default=None)
    if not entry or not entry.doubt:
        return ()
    return (entry.doubt(key=shown(entry.shape.key), line=entry.number, field=entry.shape.field),)


def _in_code(lines: list[Line]) -> Iterator[Message]:
    """A note, if a fence of source code holds what looks like a real header."""
    if not any(_SHOWS_CODE[block](text) for _, block, text, _ in lines if block in _SHOWS_CODE):
        return
    for run in find_runs(lines, in_code_too=True):
        if is_header([entry for entry in run if entry.shape.key.isupper() and ":" in entry.shape.body]):
            yield Topic.HEADER_IN_CODE(line=_start(run))
            return


def _buried_syncs(lines: list[Line]) -> Iterator[Message]:
    """Notes a `/handoff sync SHA` that does not start its line, and so is no command."""
    for number, block, text, _ in lines:
        if block is Block.TEXT and len(text) > len("/handoff sync") and _SYNC.search(narrow(text).lstrip(), 1):
            yield Topic.SYNC_MID_LINE(line=number)


def near_misses(entries: list[Entry], header: Header | None) -> tuple[Message, ...]:
    return tuple(islice(_near_misses(entries, header), _MAX_NEAR_MISSES))


def _handover_without_marker(entries: list[Entry]) -> Iterator[Message]:
    """Notes an `EXECUTOR` outside any header. It is not read, so the old executor's grants stay in force."""
    for entry in entries:
        if entry.shape.field is Field.EXECUTOR and is_verbatim(entry.shape.key) and not is_empty(entry.value):
            yield Topic.LONE_EXECUTOR(line=entry.number)


def _mentions(lines: list[Line]) -> Iterator[Message]:
    for number, _, text, _ in lines:
        if Field.WORK_ITEM_ID in text:
            yield Topic.ID_ONLY_MENTIONED(line=number)


def _unread(lines: list[Line], block: Block) -> Iterator[Message]:
    """A note, if the lines in this kind of block would have been a header anywhere else."""
    hidden = [line for line in lines if line[1] is block]
    # A line that is too short to hold a marker is skipped, unless it may be the value of the line above it.
    exposed = (
        (number, Block.TEXT, unquoted(part), after_blank)
        for at, (number, _, text, after_blank) in enumerate(hidden)
        if len(text) >= _SHORTEST_MARKER or len(hidden[at - 1][2]) >= _SHORTEST_MARKER
        for part in break_escaped(text).split("\n")
    )
    if run := next(filter(is_header, find_runs(exposed)), None):
        yield _UNREAD[block](line=_start(run))


def _near_misses(entries: list[Entry], header: Header | None, expected: bool = False) -> Iterator[Message]:
    """Notes on keys that were probably meant as fields. Outside a header, only a key meant as a marker gets one."""
    seen = set()
    for entry in entries:
        key = entry.shape.key
        if entry.shape.field or key in seen:
            continue
        seen.add(key)
        bare, has_remark, _ = key.partition("(")
        meant = field_meant(bare) if header or expected or is_deliberate(bare) else field_misspelt(bare)
        if not meant or (meant in header.values if header else meant not in MARKER_FIELDS):
            continue
        if not header and not entry.more and is_empty(entry.value) and not _revokes(meant, entry):
            continue
        if has_remark or not field_named(bare):
            yield Topic.UNKNOWN_FIELD(key=shown(key), line=entry.number, field=meant)
        elif is_verbatim(key):
            yield Topic.WIDE_TABLE(field=meant, line=entry.number)


def _revokes(name: Field, entry: Entry) -> bool:
    return name in ACTION_FIELDS and says_none(entry.value)


def _start(run: list[Entry]) -> int:
    return next(entry.number for entry in run if entry.shape.field)
