"""Checking what the user typed: participants' names, files and destinations."""

import difflib
import os
import re
import sys
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from bot.core.decoding import decode_text
from bot.core.names import INVISIBLE, id_key
from bot.core.refusal import RefusalError
from bot.language import N_, tr
from bot.render.words import words

# Every spelling that some file system takes for `.git`.
_GIT_FOLDER = re.compile(r"(?:\.git|git~1)[. ]*(?::.*)?", re.IGNORECASE)


def participant(name: str, known: Collection[str], otherwise: str, file: str | None = None) -> str:
    """Returns the name as `known` spells it, or refuses and suggests similar names.

    `known` comes from `file`, or from the open cycle if that is None.
    """
    spellings = {id_key(each): each for each in known}
    if id_key(name) in spellings:
        return name if name in known else spellings[id_key(name)]
    near = [spellings[key] for key in difflib.get_close_matches(id_key(name), spellings)]
    names = ", ".join(known) or tr("none")
    if file:
        cause = tr("`{name}` is not a participant of {file}, which has {names}.", name=name, file=file, names=names)
    else:
        cause = tr("`{name}` is not a participant of this cycle, which has {names}.", name=name, names=names)
    raise RefusalError("ERROR", cause, hint(near) + otherwise, nearest=near)


def hint(near: list[str]) -> str:
    return tr("Did you mean {names}?", names=tr(" or ").join(near)) + " " if near else ""


def option(root: Path | None, name: str) -> str:
    """An option's name, for a text that is not advice. With no checkout it is an argument of a tool."""
    return f"--{name}" if root else f"`{name}`"


def as_text(data: bytes) -> str:
    """Decodes the bytes and turns CRLF into LF. Raises ValueError if they are not text."""
    return decode_text(data).replace("\r\n", "\n")


def shown(data: bytes) -> str | None:
    """The file as a chat is given it, or None if it is not text."""
    try:
        return as_text(data)
    except ValueError:
        return None


def read_bytes(root: Path | None, file: str | bytes) -> bytes:
    """Reads a file that was named at the command line. Content that was given in its place is returned as it is."""
    if isinstance(file, bytes):
        return file
    _require_checkout(root)
    try:
        return sys.stdin.buffer.read() if file == "-" else Path(os.path.expanduser(file)).read_bytes()  # noqa: PTH111
    except OSError as error:
        advice = tr("Check the path: FILE starts at the current folder.")
        cause = tr("Cannot read {file}: {error}.", file=file, error=error.strerror)
        raise RefusalError("ERROR", cause, advice) from None


def read_text(root: Path | None, file: str | bytes) -> str:
    """Reads an output, a turn or an entry for a history."""
    source = "`text`" if isinstance(file, bytes) else tr("standard input") if file == "-" else file
    try:
        text = as_text(read_bytes(root, file))
    except ValueError as error:
        cause = tr("What was given in {source} is not text.", source=source)
        raise RefusalError("ERROR", cause, words(error)) from None
    if not text.strip():
        cause = tr("What was given in {source} is empty.", source=source)
        again = tr("Correct the arguments, and call the tool again.") if isinstance(file, bytes) else ""
        raise RefusalError("ERROR", cause, again or tr("Give the text as FILE, or pipe it in."))
    return text


def split_pair(root: Path | None, flag: str, pair: str) -> tuple[str, str]:
    """Splits `DEST=FILE`. Either side may contain `=`, so a split whose FILE exists is preferred."""
    _require_checkout(root)
    splits = [(pair[:at], pair[at + 1 :]) for at in range(1, len(pair) - 1) if pair[at] == "="]
    if not splits:
        cause = tr("`{option} {pair}` is not of the form DEST=FILE.", option=flag, pair=pair)
        advice = tr("Write {option} DEST=FILE, where DEST is the path in the repository.", option=flag)
        raise RefusalError("ERROR", cause, advice)
    return next((split for split in splits if os.path.lexists(split[1])), splits[0])


def _require_checkout(root: Path | None) -> None:
    """With no checkout this runs on a server, whose files are not the user's."""
    if root is None:
        raise RefusalError("ERROR", tr("No file can be read here."), tr("Give the text itself."))


def destination(root: Path | None, typed: str) -> str:
    path = PurePosixPath(typed)
    parts = re.split(r"[/\\]", INVISIBLE.sub("", typed))
    if re.search(r"[\x00-\x1f]", typed):
        cause = N_("The destination {path} holds a control character.")
    elif path.is_absolute() or re.match(r"[A-Za-z]:[/\\]|~/|\\", typed):
        cause = N_("The destination {path} is an absolute path.")
    elif ".." in parts:
        cause = N_("The destination {path} holds `..`, which can lead outside the repository.")
    elif any(map(_GIT_FOLDER.fullmatch, parts)):
        cause = N_("The destination {path} is inside `.git`.")
    elif not path.parts or typed.endswith("/"):
        cause = N_("The destination {path} names a folder.")
    elif any(len(os.fsencode(part)) > 255 for part in path.parts):
        cause = N_("The destination {path} has a name over 255 bytes, which no checkout could hold.")
    elif root and not Path(os.path.realpath(root / path.parent)).is_relative_to(root):
        cause = N_("The destination {path} leads outside the repository through a symbolic link.")
    else:
        return str(path)
    advice = tr("Give a file's path from the repository's root, such as records/decision.md.")
    raise RefusalError("ERROR", tr(cause, path=typed), advice)
