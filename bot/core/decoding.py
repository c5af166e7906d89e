"""Text from a file, in the encodings that editors and Windows shells save."""

import codecs
import re

from bot.core.message import MessageError, Topic

_BOMS = ((codecs.BOM_UTF8, "utf-8-sig"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))
# CP932 accepts nearly any bytes. Stray ones come out as these characters, which no Japanese text holds.
_NOT_CP932 = re.compile("[\x00-\x08\x80\ue000-\uf8ff]")


def decode_text(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or CP932, with or without a byte order mark. Raises MessageError otherwise."""
    for encoding in _candidates(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text.rstrip("\0") and not (encoding == "cp932" and _NOT_CP932.search(text)):
            return text.rstrip("\0")
    raise MessageError(Topic.NOT_TEXT())


def _candidates(data: bytes) -> tuple[str, ...]:
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return (encoding,)
    if b"\0" not in data.rstrip(b"\0"):
        return ("utf-8", "cp932")
    # In UTF-16 every ASCII character has a zero byte, and a header's keys are ASCII.
    return ("utf-16-le" if data[1::2].count(0) >= data[::2].count(0) else "utf-16-be",)


def codec_of(data: bytes) -> str:
    """The codec that writes this file's text back as it was, a byte order mark included. Raises as `decode_text`."""
    text = decode_text(data).lstrip("\ufeff")
    codecs = ("utf-8", "utf-16-le", "utf-16-be", "cp932")
    if codec := next((name for name in codecs if data.decode(name, "replace").lstrip("\ufeff") == text), None):
        return codec
    raise MessageError(Topic.NOT_WRITABLE_BACK())
