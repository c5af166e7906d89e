"""Adding to one section of a Markdown file that several sessions write to."""

import re
from pathlib import Path

from bot.core.decoding import codec_of, decode_text
from bot.core.header.syntax.blocks import Block, scan
from bot.core.names import id_key
from bot.core.refusal import RefusalError
from bot.folder.commands.actions import writing
from bot.language import tr
from bot.local.git import Git
from bot.local.state import StateFile, digest, state_root, write_atomically
from bot.render.words import words

_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \u3000]+(.*?))?(?: +#+)?\s*")


def add_note(path: Path, title: str, given: bytes, session: str) -> None:
    try:
        note = decode_text(given)
    except ValueError as error:
        raise RefusalError(
            "ERROR", tr("Standard input cannot be read. {error}", error=words(error)), tr("Pipe in text.")
        ) from None
    if not (note.strip() and title.strip("# ")):
        raise RefusalError(
            "ERROR", tr("The note or its section's title is empty."), tr("Pipe the note in, and name a section.")
        )
    path = path.resolve()
    if git := Git.find(next(folder for folder in path.parents if folder.is_dir())):
        with writing(git, session) as (_, written):
            _add(path, title, note)
            written += git.within([path])
    else:
        _add(path, title, note)


def _add(path: Path, title: str, note: str) -> None:
    """Adds the note to the file under a lock, keeping the file's encoding and line endings."""
    with StateFile(state_root() / "notes" / digest(str(path))).locked():
        data = path.read_bytes() if path.exists() else b""
        try:
            codec = codec_of(data)
            text = data.decode(codec)
            changed = with_note(text.removeprefix("\ufeff").replace("\r\n", "\n"), title, note)
            changed = "\ufeff" * text.startswith("\ufeff") + changed.replace("\n", "\r\n" if "\r\n" in text else "\n")
            data = changed.encode(codec)
        except ValueError as error:
            raise RefusalError(
                "ERROR",
                tr("{path} cannot take this note: {error}", path=path, error=words(error)),
                tr("Save the file as UTF-8."),
            ) from None
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data)


def with_note(text: str, title: str, note: str) -> str:
    """Returns the text with the note at the end of the named section, which is created if it is missing."""
    title = " ".join(title.lstrip("# ").split())
    lines, headings = text.split("\n"), _headings(text)
    own = next((heading for heading in headings if id_key(heading[2]) == id_key(title)), None)
    if own is None:
        return "\n\n".join(filter(None, [_closed(text.rstrip("\n")), f"## {title}", _contained(note, 2)])) + "\n"
    end = next((at for at, level, _ in headings if at > own[0] and level <= own[1]), len(lines))
    above, below = "\n".join(lines[:end]).rstrip("\n"), "\n".join(lines[end:])
    return f"{_closed(above)}\n\n{_contained(note, own[1])}\n" + (f"\n{below}" if below else "")


def _headings(text: str) -> list[tuple[int, int, str]]:
    """Returns each heading's line index, level and title. A `#` line in a code block is not a heading."""
    lines = text.split("\n")
    found = (
        (number - 1, _HEADING.fullmatch(lines[number - 1])) for number, place, _, _ in scan(text) if place is Block.TEXT
    )
    return [(at, len(heading[1]), heading[2] or "") for at, heading in found if heading]


def _contained(note: str, level: int) -> str:
    """Demotes the note's headings below `level`, so that the note cannot end its section or start another."""
    lines = note.replace("\r\n", "\n").strip("\n").split("\n")
    for at, own_level, _ in _headings("\n".join(lines)):
        if own_level <= level:
            lines[at] = ("#" * (level + 1 - own_level) if level < 6 else "\\") + lines[at].lstrip()
    return _closed("\n".join(lines))


def _closed(text: str) -> str:
    """Closes a code fence that the text leaves open, which would otherwise swallow everything after it."""
    fences = [(place, number) for number, place, _, _ in scan(text) if place in (Block.FENCE_START, Block.FENCE_END)]
    if (
        fences
        and fences[-1][0] is Block.FENCE_START
        and (mark := re.match(r" *(`+|~+)", text.split("\n")[fences[-1][1] - 1]))
    ):
        return f"{text}\n{mark[0]}"
    return text
