"""Placing a diff's hunks in a file by their text alone."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from bot.folder.recovery.files import LeftAloneError
from bot.language import N_, tr

CONTEXT, REMOVED, ADDED = b" ", b"-", b"+"
_WORD = re.compile(rb"[\w\x80-\xff]")


class Line(NamedTuple):
    mark: bytes
    text: bytes  # with its line ending


class Hunk(NamedTuple):
    lines: tuple[Line, ...]

    def text(self, *marks: bytes) -> list[bytes]:
        return [line.text for line in self.lines if line.mark in marks]

    def reversed(self) -> "Hunk":
        opposite = {ADDED: REMOVED, REMOVED: ADDED, CONTEXT: CONTEXT}
        return Hunk(tuple(Line(opposite[mark], text) for mark, text in self.lines))

    def changes(self) -> list[range]:
        """Each run of changed lines."""
        runs = groupby(range(len(self.lines)), key=lambda at: self.lines[at].mark != CONTEXT)
        return [range(run[0], run[-1] + 1) for run in (list(run) for changed, run in runs if changed)]

    def margins(self) -> tuple[int, int]:
        """How many lines of context come before its changes, and after them."""
        changes = self.changes()
        return changes[0].start, len(self.lines) - changes[-1].stop

    def narrowed(self, before: int, after: int) -> "Hunk":
        lead, trail = self.margins()
        return Hunk(self.lines[max(lead - before, 0) : len(self.lines) - max(trail - after, 0)])

    def split(self) -> list["Hunk"]:
        """One hunk for each run of changes, with the context on either side of it."""
        changes = self.changes()
        starts = [0, *(run.stop for run in changes[:-1])]
        stops = [*(run.start for run in changes[1:]), len(self.lines)]
        return [Hunk(self.lines[start:stop]) for start, stop in zip(starts, stops, strict=True)]


class _Edit(NamedTuple):
    start: int
    stop: int
    lines: list[bytes]


class _View:
    """A file's lines, indexed for searching. Two lines match if `key` gives the same value for both."""

    def __init__(self, lines: list[bytes], key: Callable[[bytes], bytes]) -> None:
        self.key = key
        self.lines = [key(line) for line in lines]
        self.places: dict[bytes, list[int]] = {}
        for at, line in enumerate(self.lines):
            self.places.setdefault(line, []).append(at)

    def find(self, lines: list[bytes]) -> list[int]:
        wanted = [self.key(line) for line in lines]
        starts = self.places.get(wanted[0], []) if wanted else []
        return [at for at in starts if self.lines[at : at + len(wanted)] == wanted]


class _File(NamedTuple):
    lines: list[bytes]
    ending: bytes
    views: tuple[_View, ...]  # strictest first


class _MisfitError(Exception):
    """A hunk cannot be placed. The message is an untranslated text with `{number}` and `{line}` still to fill in."""


def apply_hunks(data: bytes, hunks: Sequence[Hunk]) -> bytes:
    """Applies all of the hunks, or raises LeftAloneError. A hunk that is already applied is skipped."""
    lines = re.findall(rb"[^\n]*\n|[^\n]+", data)
    ending = b"\r\n" if data.count(b"\r\n") * 2 > data.count(b"\n") else b"\n"
    file = _File(lines, ending, tuple(_View(lines, key) for key in (bytes, _with_line_feed, bytes.rstrip)))
    edits: list[_Edit] = []
    for number, hunk in enumerate(hunks, 1):
        try:
            edits += _place(file, hunk) if hunk.changes() else []
        except _MisfitError as misfit:
            raise LeftAloneError(tr(str(misfit), number=number, line=_quote(hunk))) from None
    result: list[bytes] = []
    done, last = 0, None
    for edit in sorted(edits):
        if edit.start < done or edit[:2] == last:
            raise LeftAloneError(tr("two hunks fit only the same place"))
        result += lines[done : edit.start] + edit.lines
        done, last = edit.stop, edit[:2]
    result += lines[done:]
    # A last line with no line ending needs one if lines were added after it.
    return b"".join([line if line.endswith(b"\n") else line + ending for line in result[:-1]] + result[-1:])


def _place(file: _File, hunk: Hunk) -> list[_Edit]:
    if not hunk.text(CONTEXT, REMOVED):
        if not file.lines:
            return [_Edit(0, 0, hunk.text(ADDED))]
        if file.views[1].lines == [_with_line_feed(line) for line in hunk.text(ADDED)]:
            return []
        raise _MisfitError(N_("hunk {number} ({line}) has no context to place it by"))
    if not file.lines and not hunk.text(CONTEXT, ADDED):
        return []
    for attempts in _attempts(hunk):
        for view in file.views:
            fits = [fit for attempt in attempts for fit in _fits(file, view, attempt, whole=attempt == hunk)]
            if len(fits) > 1 and any(fit != fits[0] for fit in fits):
                raise _MisfitError(N_("hunk {number} ({line}) fits in more than one place"))
            if fits and fits[0] and hunk not in attempts and _belongs_elsewhere(file, hunk, fits[0][0].start):
                raise _MisfitError(N_("hunk {number} ({line}) changes lines that have changed since"))
            if fits:
                return fits[0]
    if len(parts := hunk.split()) > 1:
        return [edit for part in parts for edit in _place(file, part)]
    raise _MisfitError(N_("hunk {number} ({line}) fits nowhere: the text around it has changed"))


def _attempts(hunk: Hunk) -> Iterator[list[Hunk]]:
    """Yields groups of hunks to try: the whole hunk, then versions with less and less context.

    A version is left out if too few of its lines contain words to identify a place.
    """
    yield [hunk]
    lead, trail = hunk.margins()
    rounds = [[hunk.narrowed(keep, keep)] for keep in range(min(max(lead, trail) - 1, 3), 0, -1)]
    if hunk.text(REMOVED) and lead and trail:
        rounds.append([hunk.narrowed(lead, 0), hunk.narrowed(0, trail)])
    for attempts in rounds:
        yield [
            one
            for one in attempts
            if _count_worded(one.text(CONTEXT)) and _count_worded(one.text(CONTEXT, REMOVED)) > 1
        ]


def _belongs_elsewhere(file: _File, hunk: Hunk, place: int) -> bool:
    """Whether the hunk's full context surrounds another place, so that the match at `place` is only a lookalike."""
    lead, trail = hunk.margins()
    context, view = hunk.text(CONTEXT), file.views[-1]
    starts = [at + lead for at in view.find(context[:lead])] if lead else [0]
    stops = view.find(context[-trail:]) if trail else [len(file.lines)]
    sites = [(start, stops[index]) for start in starts if (index := bisect_left(stops, start)) < len(stops)]
    return bool(sites) and not any(start <= place <= stop for start, stop in sites)


def _count_worded(lines: list[bytes]) -> int:
    """Counts the lines that contain a word. Blank lines and brackets occur everywhere, so they identify no place."""
    return sum(1 for line in lines if _WORD.search(line))


def _fits(file: _File, view: _View, hunk: Hunk, *, whole: bool) -> list[list[_Edit]]:
    """Returns a list of edits for each place where the hunk fits. It is empty where the hunk is already applied."""
    old, new = hunk.text(CONTEXT, REMOVED), hunk.text(CONTEXT, ADDED)
    before, after = view.find(old), view.find(new)
    lead, trail = hunk.margins()
    # With context on one side only, the shorter version is also found inside the longer.
    if len(old) < len(new):
        before = [at for at in before if not any(0 <= at - start <= len(new) - len(old) for start in after)]
    elif len(new) < len(old):
        after = [at for at in after if not any(0 <= at - start <= len(old) - len(new) for start in before)]
    if not hunk.text(ADDED):
        # With context on one side only, the removed lines may have been edited and not deleted. Count the hunk as
        # applied only if the file begins or ends on the other side.
        after = [at for at in after if (lead or at == 0) and (trail or at + len(new) == len(file.lines))]
    if not hunk.text(REMOVED) and not (whole and lead and trail):
        _refuse_double(file, hunk, before, whole=whole)
    return [_edits(file, view, hunk, at) for at in before] + [[] for _ in after]


def _refuse_double(file: _File, hunk: Hunk, places: list[int], *, whole: bool) -> None:
    """Refuses an insertion whose lines the file already has nearby or elsewhere.

    With partial or one-sided context, a hunk can still fit after it has been applied, and would add its lines twice.
    """
    added = hunk.text(ADDED)
    lead, _ = hunk.margins()
    copies = file.views[-1].find(added) if _count_worded(added) else []
    for at in places:
        if any(not whole or (copy >= at + lead if lead else copy < at) for copy in copies):
            raise _MisfitError(N_("hunk {number} ({line}) adds lines that the file already has in another place"))


def _edits(file: _File, view: _View, hunk: Hunk, start: int) -> list[_Edit]:
    edits = []
    for run in hunk.changes():
        change = Hunk(hunk.lines[run.start : run.stop])
        at = start + len(Hunk(hunk.lines[: run.start]).text(CONTEXT, REMOVED))
        added = change.text(ADDED)
        if view is not file.views[0]:  # the diff's line endings are not the file's
            added = [_with_line_feed(line).replace(b"\n", file.ending) for line in added]
        edits.append(_Edit(at, at + len(change.text(REMOVED)), added))
    return edits


def _with_line_feed(line: bytes) -> bytes:
    return line.replace(b"\r\n", b"\n")


def _quote(hunk: Hunk) -> str:
    changed = hunk.text(REMOVED, ADDED)
    line = next((line for line in changed if _WORD.search(line)), changed[0])
    return repr(line.decode(errors="replace").strip()[:50])
