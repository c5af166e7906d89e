"""Reading git's and plain unified diffs. Line numbers are dropped, and line counts are only a hint."""

import codecs
import os
import re
from dataclasses import dataclass, field, replace

from bot.core.refusal import RefusalError
from bot.folder.recovery.diffs.hunks import ADDED, CONTEXT, REMOVED, Hunk, Line
from bot.folder.recovery.diffs.text import diff_lines
from bot.language import N_, tr

_QUOTED = rb'"(?:[^"\\]|\\.)*"'
_COUNTS = re.compile(rb"@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@")
_BLOBS = re.compile(rb"index ([0-9a-f]+)\.\.([0-9a-f]+)(?: ([0-7]{6}))?")
_MODE = re.compile(rb"(old|new|new file|deleted file) mode ([0-7]{6})")
_MOVE = re.compile(rb"(rename|copy) (from|to) (.+)")
_BINARY = re.compile(rb"Binary files (.+) and (.+) differ")
_DATE = re.compile(rb"\t.*| +\d{4}-\d\d-\d\d \d\d:\d\d.*")
_EPOCH = re.compile(rb"\s(1970-01-01|1969-12-31) \d\d:\d\d:00(\.0+)? ")  # how `diff -N` marks a missing file
_IS_BINARY = N_("it is binary; if the diff was made with `--binary`, use `git apply`")


@dataclass
class Side:
    name: str = ""
    exists: bool = True
    mode: int | None = None
    blob: str = ""  # the start of its hash


@dataclass
class Patch:
    """What a diff says about one file."""

    old: Side = field(default_factory=Side)
    new: Side = field(default_factory=Side)
    hunks: list[Hunk] = field(default_factory=list)
    from_git: bool = False
    move: str = ""  # `rename` or `copy`
    problem: str = ""
    miscounted: bool = False

    def reversed(self) -> "Patch":
        problem = tr("the diff makes it as a copy, which cannot be reversed") if self.move == "copy" else self.problem
        return replace(self, old=self.new, new=self.old, hunks=[h.reversed() for h in self.hunks], problem=problem)


def read_diff(data: bytes) -> list[Patch]:
    lines = diff_lines(data)
    patches: list[Patch] = []
    in_git_header = False
    at = 0
    while at < len(lines):
        line = lines[at].rstrip()
        if line.startswith(b"diff --git "):
            patches.append(_git_patch(line.removeprefix(b"diff --git ")))
            in_git_header = True
        elif line.startswith((b"diff --cc ", b"diff --combined ")):
            name = _unquote(line.split(b" ", 2)[2])
            patches.append(Patch(Side(name), Side(name), problem=tr("the diff is a merge's, with more than two sides")))
            in_git_header = True
        elif _starts_file(lines, at):
            if not (in_git_header and _names_file(patches[-1], lines[at + 1])):
                patches.append(Patch())
            _read_names(patches[-1], lines[at], lines[at + 1])
            in_git_header = False
            at += 1
        elif line.startswith(b"@@") and patches:
            at = _read_hunk(patches[-1], lines, at) - 1
            in_git_header = False
        elif in_git_header:
            _read_header(patches[-1], line)
        elif binary := _BINARY.fullmatch(line):
            patches.append(Patch(Side(_unquote(binary[1])), Side(_unquote(binary[2])), problem=tr(_IS_BINARY)))
        at += 1
    if not patches:
        raise RefusalError(
            "ERROR",
            tr("That is not a unified diff: it has no `---` and `+++` lines followed by an `@@` line."),
            tr("Give the output of `git diff` or `diff -u`."),
        )
    return patches


def _starts_file(lines: list[bytes], at: int) -> bool:
    marks = (b"--- ", b"+++ ", b"@@")
    return at + 2 < len(lines) and all(lines[at + step].startswith(mark) for step, mark in enumerate(marks))


def _names_file(patch: Patch, line: bytes) -> bool:
    """Whether a `+++` line belongs to this git patch.

    A git header may have no hunks, as with a rename, and be followed by a plain diff of another file.
    """
    return _name(line) == "/dev/null" or _name(line).rstrip().endswith(patch.new.name.rstrip())


def _name(line: bytes) -> str:
    return _unquote(_DATE.sub(b"", line[4:]).strip())


def _git_patch(names: bytes) -> Patch:
    """Starts a patch from the two names on a `diff --git` line.

    Names may contain spaces, so the line is split in the middle. If the file moved, later header lines give the names.
    """
    middle = len(names) // 2
    old, new = without_prefixes(_unquote(names[:middle]), _unquote(names[middle + 1 :])) or ("", "")
    return Patch(Side(old), Side(new), from_git=True)


def without_prefixes(old: str, new: str) -> tuple[str, str] | None:
    """Strips the prefixes from a pair such as `a/x` and `b/x`. Returns None if they do not name the same file."""
    if old != new:
        old, new = old.partition("/")[2], new.partition("/")[2]
    return (old, new) if old and old == new else None


def _read_header(patch: Patch, line: bytes) -> None:
    if mode := _MODE.fullmatch(line):
        side = patch.new if mode[1].startswith(b"new") else patch.old
        side.mode = int(mode[2], 8)
        if mode[1].endswith(b"file"):
            (patch.old if side is patch.new else patch.new).exists = False
    elif move := _MOVE.fullmatch(line):
        patch.move = move[1].decode()
        (patch.old if move[2] == b"from" else patch.new).name = _unquote(move[3])
    elif blobs := _BLOBS.fullmatch(line):
        patch.old.blob, patch.new.blob = blobs[1].decode(), blobs[2].decode()
        if blobs[3]:
            patch.old.mode = patch.new.mode = int(blobs[3], 8)
    elif line == b"GIT binary patch" or _BINARY.fullmatch(line):
        patch.problem = tr(_IS_BINARY)


def _read_names(patch: Patch, old: bytes, new: bytes) -> None:
    for side, line in ((patch.old, old), (patch.new, new)):
        name = _name(line)
        if name == "/dev/null" or _EPOCH.search(line):
            side.exists = False
        if not side.name and name != "/dev/null":
            side.name, patch.from_git = name, False


def _unquote(name: bytes) -> str:
    if re.fullmatch(_QUOTED, name) and not re.search(rb'\\[^0-7abtnvfr"\\]', name):
        name = codecs.decode(name[1:-1], "unicode_escape").encode("latin-1", errors="replace")
    return os.fsdecode(name)


def _read_hunk(patch: Patch, lines: list[bytes], header: int) -> int:
    """Adds the hunk whose `@@` line is at `header` to the patch, and returns the index of the line after it."""
    start = end = header + 1
    while end < len(lines) and lines[end][:1] in b" +-\\\r" and not _starts_file(lines, end):
        end += 1
    counts = _COUNTS.match(lines[header])
    counted = _counted_end(lines, start, int(counts[1] or 1), int(counts[2] or 1)) if counts else None
    # What follows a complete hunk may look like more of it: a list after a blank line, or a mail's signature.
    if counted is not None and (counted >= end or lines[counted].strip() in (b"", b"--")):
        end = counted
    else:
        patch.miscounted |= counts is not None
        if _goes_on(lines, end):
            patch.problem = tr(
                "line {number} of the diff starts with neither a space, `+` nor `-`; was it wrapped?", number=end + 1
            )
        while end > start and not lines[end - 1].strip():
            end -= 1
    patch.hunks.append(_hunk(lines[start:end]))
    return end


def _counted_end(lines: list[bytes], at: int, old: int, new: int) -> int | None:
    while at < len(lines) and (old > 0 or new > 0 or lines[at].startswith(b"\\")):
        mark = lines[at][:1]
        if mark not in b" +-\\\r":
            return None
        old -= mark not in (b"+", b"\\")
        new -= mark not in (b"-", b"\\")
        at += 1
    return at if old == new == 0 and not _starts_file(lines, at - 1) else None


def _goes_on(lines: list[bytes], at: int) -> bool:
    """Whether more added or removed lines come before the next header, as when a bad line cut a hunk short."""
    for index in range(at, len(lines)):
        if lines[index].startswith((b"@@", b"diff ", b"```", b"~~~")) or _starts_file(lines, index):
            return False
        if lines[index].startswith((b"+", b"-")):
            return True
    return False


def _hunk(body: list[bytes]) -> Hunk:
    lines: list[Line] = []
    for line in body:
        if line.startswith(b"\\"):  # "No newline at end of file", in any language
            if lines:
                lines[-1] = Line(lines[-1].mark, lines[-1].text.removesuffix(b"\n"))
        elif line[:1] in (ADDED, REMOVED, CONTEXT):
            lines.append(Line(line[:1], line[1:] + b"\n"))
        else:  # an empty line whose leading space was stripped
            lines.append(Line(CONTEXT, line + b"\n"))
    return Hunk(tuple(lines))
