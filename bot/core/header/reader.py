"""Find the handoff header in a text."""

from collections.abc import Iterator
from itertools import islice

from bot.core.header.model import ACTION_FIELDS, MARKER_FIELDS, Field, Header, Reading
from bot.core.header.syntax.blocks import Block, Line, scan, unquoted
from bot.core.header.syntax.characters import MAX_TEXT_BYTES, break_escaped, is_too_long, tidy
from bot.core.header.syntax.fields import build_header, is_header
from bot.core.header.syntax.keys import field_meant, field_misspelt, field_named, is_verbatim
from bot.core.header.syntax.runs import Entry, find_runs
from bot.core.header.syntax.values import is_empty, says_none, shown
from bot.core.message import Message, Topic

__all__ = ["MAX_TEXT_BYTES", "near_misses", "read_header"]

_MAX_NEAR_MISSES = 5
_SHORTEST_MARKER = len("WorkItemID:")
_UNREAD = {
    Block.UNDER_QUOTE: Topic.HEADER_UNDER_QUOTE,
    Block.QUOTE: Topic.HEADER_IN_QUOTE,
    Block.COMMENT: Topic.HEADER_IN_COMMENT,
}


def read_header(text: str, *, expected: bool = False) -> Reading:
    """The text's first header, and notes on whatever looks like one but was not read. Never raises.

    Where a header is `expected`, as in a description, a mere mention of one earns a note too.
    """
    if is_too_long(text):
        return Reading(None, (Topic.TEXT_TOO_LONG(limit=MAX_TEXT_BYTES),))
    lines = list(scan(tidy(text)))
    runs = find_runs(lines)
    strays: list[Entry] = []
    for run in runs:
        if is_header(run):
            header = build_header(run)
            notes = list(near_misses(run, header))
            if later := next(filter(is_header, runs), None):
                notes.append(Topic.LATER_HEADER(line=_start(later)))
            return Reading(header, (*notes, *_unread(lines, Block.UNDER_QUOTE)))
        strays += run
    notes = [*near_misses(strays, None)] or [*islice(_handover_without_marker(strays), 1)]
    hidden = [note for block in _UNREAD for note in _unread(lines, block)]
    if expected and not (notes or hidden):
        notes += islice(_mentions(lines), 1)
    return Reading(None, (*notes, *hidden), attempted=bool(notes))


def near_misses(entries: list[Entry], header: Header | None) -> tuple[Message, ...]:
    return tuple(islice(_near_misses(entries, header), _MAX_NEAR_MISSES))


def _handover_without_marker(entries: list[Entry]) -> Iterator[Message]:
    """Notes an `EXECUTOR` outside any header. Its author believes that the old executor's grants have ended."""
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
    exposed = (
        (number, Block.TEXT, unquoted(part), after_blank)
        for at, (number, _, text, after_blank) in enumerate(hidden)
        if len(text) >= _SHORTEST_MARKER or len(hidden[at - 1][2]) >= _SHORTEST_MARKER  # a marker, or its value
        for part in break_escaped(text).split("\n")
    )
    if run := next(filter(is_header, find_runs(exposed)), None):
        yield _UNREAD[block](line=_start(run))


def _near_misses(entries: list[Entry], header: Header | None) -> Iterator[Message]:
    """Notes on keys that were probably meant as fields. Without a header, only a marker's slip is worth one."""
    seen = set()
    for entry in entries:
        key = entry.shape.key
        if entry.shape.field or key in seen:
            continue
        seen.add(key)
        bare, has_remark, _ = key.partition("(")
        meant = field_meant(bare) if header else field_misspelt(bare)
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
