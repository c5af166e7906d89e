"""Text from a file, in the encodings that editors and Windows shells save."""

import codecs

from bot.core.message import MessageError, Topic

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp932", "cp1252"]
_NO_LANGUAGE = 1.1  # a score that no language reaches


def decode_text(data: bytes) -> str:
    """The text, without a byte order mark. Raises MessageError if it is in none of the encodings."""
    return _decoded(data)[0]


def codec_of(data: bytes) -> str:
    """The codec that writes this file's text back as it was, a byte order mark included. Raises as `decode_text`."""
    codec = _decoded(data)[1]
    if codec == "utf_16":  # Python would write this one with the machine's byte order, and a new mark each time.
        return "utf_16_be" if data.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
    return codec


def _decoded(data: bytes) -> tuple[str, str]:
    import charset_normalizer  # slow to load, and most commands read no file

    # Judged by samples, some UTF-8 is taken for CP1252. Judged by language, so is CP932 that is mostly English.
    best = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, steps=1, chunk_size=len(data), language_threshold=_NO_LANGUAGE
    ).best()
    if best is None:
        raise MessageError(Topic.NOT_TEXT())
    return str(best), best.encoding
