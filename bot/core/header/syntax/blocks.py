"""Where GitHub shows each line: as text, as code, in a quote, or not at all.

This follows CommonMark, and the tests hold it against markdown-it-py. That parser is not used here because it builds
every block, which takes up to three seconds on the largest comment, and it does not place inline HTML comments.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from enum import Enum, auto

from bot.core.header.syntax.characters import CODE_SPAN
from bot.core.header.syntax.mail import starts_quote


class Block(Enum):
    TEXT = auto()
    INDENTED = auto()
    FENCE_START = auto()
    FENCED = auto()
    FENCE_END = auto()
    QUOTE = auto()
    UNDER_QUOTE = auto()  # no `>` of its own, but no blank line has ended the quote above
    COMMENT = auto()


# The line's number, its place, its text, and whether a blank line came before it.
Line = tuple[int, Block, str, bool]

_STARTS_BLOCK = frozenset("-+*_=#`~>＞<0123456789")
_ITEM = re.compile(r"(?:[-+*]|\d{1,9}[.)])(?: {1,4}(?! )| |$)")
_FENCE = re.compile(r"`{3,}+(?=[^`]*+$)|~{3,}+")
_HEADING_OR_RULE = re.compile(r"#{1,6}(?: |$)|([-*_])(?: *+\1){2,}+ *+$")
_UNDERLINE = re.compile(r"(?:=++|-++) *+$")
_HTML_BLOCK = re.compile(r"<(?:!--|/?(?:details|summary|div|p|pre|table|blockquote|ul|ol|h[1-6r])\b)", re.I)
_QUOTE_MARKS = re.compile(r"(?:[ >＞]|[-+*] |\d{1,9}[.)] )*+")
_INLINE = re.compile(rf"\\.|{CODE_SPAN}|<!--|<(?P<end>/?)(?P<tag>blockquote|pre|code)\b[^<>]*+>", re.I)
_BLANK_LINE = re.compile(r"\n[ \t]*+(?=\n)")
_MAX_DEPTH = 10


def scan(text: str) -> Iterator[Line]:
    """The non-blank lines of a tidied text. A line that holds HTML comments is given as several pieces.

    Everything from a mail client's separator on is a quote.
    """
    blocks, html = _Blocks(), _Html(text)
    offset, after_blank = 0, True
    lines, in_mail = text.split("\n"), False
    for number, raw in enumerate(lines, 1):
        if not raw or raw.isspace():
            after_blank = True
        else:
            block = Block.COMMENT if html.in_comment and not blocks.fence else blocks.block(raw, after_blank)
            in_mail = in_mail or (block is Block.TEXT and starts_quote(lines, number - 1))
            if in_mail:
                yield number, Block.QUOTE, raw, after_blank
            elif html.in_comment and "-->" not in raw and block is Block.COMMENT:
                yield number, block, raw, after_blank
            elif html.in_comment or html.in_code or html.quotes or ("<" in raw and _INLINE.search(raw)):
                yield from html.pieces((number, block, raw, after_blank), offset)
            else:
                yield number, block, raw, after_blank
            after_blank = False
        offset += len(raw) + 1


def unquoted(line: str) -> str:
    """The line without the marks that put it in a quote."""
    return _QUOTE_MARKS.sub("", line, count=1) if line.lstrip(" -+*").startswith((">", "＞")) else line


class _Blocks:
    """Tracks Markdown's open blocks. Of a list it keeps only the indent, from which fences and code are measured."""

    def __init__(self) -> None:
        self.margins: list[int] = []
        self.fence = ""
        self.quoted_fence = ""
        self.paragraph: Block | None = None  # the block of a line that continues the open paragraph

    def block(self, raw: str, after_blank: bool) -> Block:
        line = raw.expandtabs(4) if "\t" in raw else raw
        body = line.lstrip(" ")
        indent = len(line) - len(body)
        if after_blank:
            self.paragraph, self.quoted_fence = None, ""
        depth = bisect_left(self.margins, indent + 1) if self.margins else 0
        is_deep = indent - (self.margins[depth - 1] if depth else 0) >= 4
        if self.fence:
            if depth == len(self.margins):
                if is_deep or not _closes(self.fence, body):
                    return Block.FENCED
                self.fence = ""
                return Block.FENCE_END
            self.fence = ""
        if self.paragraph and (is_deep or body[0] not in _STARTS_BLOCK or not self._interrupts(body, depth)):
            return self.paragraph
        del self.margins[depth:]
        self.paragraph = None
        quoted_fence, self.quoted_fence = self.quoted_fence, ""
        if is_deep:
            return Block.INDENTED
        return self._quote(body, quoted_fence) if body[0] == ">" else self._open(body, indent)

    def _interrupts(self, body: str, depth: int) -> bool:
        """Whether the line ends the open paragraph."""
        if body[0] in "`~":
            return bool(_FENCE.match(body))
        is_inside = self.paragraph is Block.TEXT and depth == len(self.margins)
        if body[0] in ">＞" or (is_inside and _UNDERLINE.match(body)):
            return True
        if item := _ITEM.match(body):
            return not is_inside or (item.end() < len(body) and item[0][:2] in ("- ", "+ ", "* ", "1.", "1)"))
        return bool(_HEADING_OR_RULE.match(body) or _HTML_BLOCK.match(body))

    def _open(self, body: str, indent: int) -> Block:
        if body[0] not in _STARTS_BLOCK:
            self.paragraph = Block.TEXT
            return Block.TEXT
        if _HEADING_OR_RULE.match(body) or _UNDERLINE.match(body):
            return Block.TEXT
        at = 0
        while len(self.margins) < _MAX_DEPTH and (item := _ITEM.match(body, at)):
            at = item.end()
            self.margins.append(indent + max(at, item.start() + 2))
        if body.startswith((">", "＞"), at):
            return self._quote(body[at:], "")
        if fence := _FENCE.match(body, at):
            self.fence = fence[0]
            return Block.FENCE_START
        if at < len(body) and not _HTML_BLOCK.match(body, at):
            self.paragraph = Block.TEXT
        return Block.TEXT

    def _quote(self, body: str, fence: str) -> Block:
        """Records whether the next line can continue this quote without a `>`, which only a paragraph allows.

        A full-width `＞` quotes its own line and no more, because Markdown does not know it.
        """
        inner = _QUOTE_MARKS.sub("", body, count=1)
        if fence:
            self.quoted_fence = "" if _closes(fence, inner) else fence
        elif opened := _FENCE.match(inner):
            self.quoted_fence = opened[0]
        elif inner and body[0] == ">" and not _HEADING_OR_RULE.match(inner) and not _HTML_BLOCK.match(inner):
            self.paragraph = Block.UNDER_QUOTE
        return Block.QUOTE


def _closes(fence: str, body: str) -> bool:
    return body.startswith(fence) and not body.rstrip().strip(fence[0])


class _Html:
    """HTML comments, and the tags that quote or show code."""

    def __init__(self, text: str) -> None:
        self.in_comment = False
        self.quotes = 0
        self.in_code = False
        self.closers = [found.start() for found in re.finditer("-->", text)]
        self.blanks = [found.start() for found in _BLANK_LINE.finditer(text)] if self.closers else []

    def pieces(self, line: Line, offset: int) -> Iterator[Line]:
        number, block, raw, after_blank = line
        if block in (Block.QUOTE, Block.FENCE_START, Block.FENCE_END):
            self.in_comment = False  # A comment that was opened inside a fence ends with the fence.
            yield line
            return
        was_quoted, was_code = self.quotes > 0, self.in_code
        shown, hidden = self._split(raw, block, offset)
        for piece in hidden:
            yield number, Block.COMMENT, piece, after_blank
        if was_quoted or self.quotes:
            block = Block.QUOTE
        elif block in (Block.TEXT, Block.COMMENT):
            block = Block.FENCED if was_code else Block.TEXT
        if shown.strip():
            yield number, block, shown, after_blank

    def _split(self, raw: str, block: Block, offset: int) -> tuple[str, list[str]]:
        """What the line shows, and what its comments hide."""
        shown: list[str] = []
        hidden: list[str] = []
        start = at = 0
        starts_block = block in (Block.TEXT, Block.COMMENT) and raw.lstrip(" -+*").startswith("<")
        while True:
            if self.in_comment:
                end = raw.find("-->", max(at - 2, 0))  # `<!-->` is a whole comment
                hidden.append(raw[at:] if end < 0 else raw[at:end])
                if end < 0:
                    return "".join(shown), hidden
                self.in_comment = False
                start = at = end + 3
            found = _INLINE.search(raw, at)
            if not found:
                return "".join(shown) + raw[start:], hidden
            at = found.end()
            if found[0] == "<!--" and (starts_block or self._is_closed(offset + at - 2, block)):
                shown.append(raw[start : found.start()])
                self.in_comment = True
            elif found["tag"] and block in (Block.TEXT, Block.COMMENT):
                self._tag(found["tag"].lower(), is_end=bool(found["end"]), starts_block=starts_block)

    def _is_closed(self, offset: int, block: Block) -> bool:
        """Amid text, `<!--` opens a comment only if the same paragraph closes it."""
        closer = bisect_left(self.closers, offset)
        if closer == len(self.closers):
            return False
        if block in (Block.FENCED, Block.INDENTED):
            return True
        return bisect_left(self.blanks, offset) == bisect_left(self.blanks, self.closers[closer])

    def _tag(self, name: str, *, is_end: bool, starts_block: bool) -> None:
        # An opening tag counts only on a line that starts with a tag. Elsewhere it may be a sentence about the tag.
        if not is_end and not starts_block:
            return
        if name == "blockquote":
            self.quotes = max(self.quotes + (-1 if is_end else 1), 0)
        else:
            self.in_code = not is_end
