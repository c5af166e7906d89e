"""What stands beside a header: a superseded one, and prohibitions in a sentence or an alert."""

import re
from collections.abc import Iterator

from bot.core.header.syntax.blocks import Block, Line
from bot.core.header.syntax.runs import Entry, find_runs

_SUPERSEDED = re.compile(
    r"<summary>[^\n]{0,60}?(?:superseded|outdated|obsolete|\b(?:previous|old|earlier|former) (?:handoff )?header"
    r"|(?:旧|古い|以前の|前回の|過去の)(?:引き継ぎ)?ヘッダ)",
    re.IGNORECASE,
)
_ALERT = re.compile(r" *+> ?\[!(?:note|tip|important|warning|caution)\]\s*+$", re.IGNORECASE)
# After a mention or a whole sentence. Inside a sentence, the key is only being talked about.
_MID_LINE = re.compile(r"(?:^ *+(?:@[\w/-]++[,:、]? *+)++|[^\W\d][.!。！] *+)(?=\**PROHIBITED_ACTIONS\**[:：])")
_BULLET = re.compile(r" *+(?:[-+*] |・)")


def with_superseded_quoted(lines: list[Line]) -> Iterator[Line]:
    """The lines, with a `<details>` whose summary calls it an old header turned into a quote."""
    depth = 0
    for line in lines:
        number, block, text, after_blank = line
        is_markup = block is Block.TEXT and "<" in text
        if depth:
            depth += is_markup and text.count("<details")
        elif is_markup and text.lstrip().startswith("<") and _SUPERSEDED.search(text.partition("</summary>")[0]):
            depth = 1
        yield (number, Block.QUOTE, text, after_blank) if depth else line
        if depth and is_markup:
            depth = max(depth - text.count("</details>"), 0)


def set_aside(lines: list[Line]) -> list[Entry]:
    """The fields in alerts, and each `PROHIBITED_ACTIONS` that does not start its line."""
    return [entry for run in find_runs(_exposed(lines)) for entry in run if entry.shape.field]


def _exposed(lines: list[Line]) -> Iterator[Line]:
    in_alert = in_list = False
    for number, block, text, after_blank in lines:
        in_alert = block is Block.QUOTE and ((in_alert and not after_blank) or bool(_ALERT.match(text)))
        in_list = in_list and block is Block.TEXT and bool(_BULLET.match(text))
        if in_alert:
            inner = text.lstrip()[1:].removeprefix(" ")
            yield number, Block.TEXT if inner.strip() and not inner.startswith(">") else block, inner, after_blank
        elif in_list:
            yield number, block, text, after_blank
        elif block is Block.TEXT and "PROHIBITED_ACTIONS" in text and (found := _MID_LINE.search(text)):
            if text.count("`", 0, found.end()) % 2 or text.lstrip().startswith("/handoff"):
                continue
            in_list = text.rstrip("* ").endswith((":", "："))
            yield number, block, text[found.end() :], True
