"""Writing text into a file the way that the file is written already."""

import codecs

from bot.core.decoding import codec_of, decode_text
from bot.core.refusal import RefusalError
from bot.language import tr

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def extended(path: str, old: bytes, lines: str) -> bytes:
    """The file with these lines after its last."""
    text, codec = _read(path, old)
    if text and not text.endswith("\n"):
        lines = "\n" + lines
    return old + _encoded(path, lines, codec, _ending(text))


def rewritten(path: str, old: bytes, new: str) -> bytes:
    """The file with `new` for its whole text.

    A line that stays keeps its bytes, because line endings may be mixed and CP932 has two codes for some letters.
    """
    text, codec = _read(path, old)
    mark, end = next(filter(old.startswith, _MARKS), b""), "\n".encode(codec)
    ended = old.removeprefix(mark).split(end)[:-1]
    kept = {line.decode(codec, "replace").removesuffix("\r"): line + end for line in ended}
    *lines, last = new.removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
    ending = _ending(text)
    written = (kept.get(line) or _encoded(path, line + "\n", codec, ending) for line in lines)
    return b"".join([mark, *written, _encoded(path, last, codec, ending)])


def _read(path: str, old: bytes) -> tuple[str, str]:
    try:
        return (decode_text(old), codec_of(old)) if old else ("", "utf-8")
    except ValueError:
        cause = tr("{path} is not text, so no text can be written into it.", path=path)
        raise RefusalError("ERROR", cause, tr("Choose another destination.")) from None


def _ending(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _encoded(path: str, lines: str, codec: str, ending: str) -> bytes:
    try:
        return lines.replace("\n", ending).encode(codec)
    except UnicodeEncodeError as error:
        letter = error.object[error.start]
        cause = tr("{path} is in {encoding}, which cannot hold `{letter}`.", path=path, encoding=codec, letter=letter)
        raise RefusalError(
            "ERROR", cause, tr("Stage the text without it, or first convert the file to UTF-8.")
        ) from None
