"""How IDs and SHAs compare, however they were typed."""

import re
import unicodedata

# Characters that cannot be seen. A zero-width joiner is kept before an emoji, because it changes which emoji is shown.
INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u180e\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]"
    "|\u200d(?![\u2600-\u27bf\U0001f300-\U0001faff])"
)
_DASHES = re.compile("[\u058a\u2010-\u2015\u2043\u2212\u2e3a\u2e3b]")
# Text is normalised in pieces of this length, because a long run of combining marks takes quadratic time.
# An ID always fits in one piece.
_PIECE = 256
_MOST_REMARKS = 4
_LONGEST_WITH_REMARKS = 1000

# What ChatGPT and Codex leave where they cite a source.
_CITATION = re.compile(
    r"【[^【】†]*+†[^【】]*+】|:?contentReference\[[^\[\]]*+\](?:\{[^{}]*+\})?|\[oaicite:\d++\]"
    r"|\ue200[^\ue200\ue201]*+\ue201|(?:file)?cite(?:turn\d++[a-z]++\d++)++"
)
_LAST_REMARK = re.compile(
    r"(?:(?<![A-Za-z\]])\(|（|\((?=[^\x00-\x7f]))(?P<round>(?:[^()（）]|\([^()]*+\))*+)[)）][.。]?$"
    r"|(?:【|(?<![A-Za-z])\[)(?P<square>[^\[\]【】]*+)[\]】]$|※.*$"
)
# A bracket like these tells one work item from another.
_PART = re.compile(
    r"(?!pr|issue)[^\W\d]{0,10}[ .-]?\d{1,3}(?:\.\d++)?(?: ?(?:/|of) ?\d++)?[^\W\d]{0,3}"
    r"|(?:part|phase|step|stage) (?:[a-z]|[ivx]++|one|two|three|four|five|#\d++|\d++\W.*)|[前中後][編半]"
)

_HEX_WORD = re.compile(r"(?<![0-9a-z])[0-9a-f]{7,}+(?![0-9a-z])")
_LINK = re.compile(r"\[([^\[\]]*+)\]\(([^()]*+)\)")
_COMMIT_URL = re.compile(
    r"https?://[\w.:-]++(?:/[\w.-]++){0,8}?/(?:commits?|tree|changes)/([0-9a-f]{7,}+)/?(?:[?#][^\s<>()]*+)?"
)
_SHA_DECORATION = re.compile(
    r"</?(?:code|tt|kbd|b|strong)>|[`*\"'“”「」\[\]]|^<(?=[0-9a-f]++>)|(?<![0-9a-z])_|_(?![0-9a-z])"
)
# Only a few characters may follow the digits, so `abc1234~1`, `abc1234-dirty` and `abc1234...89ef` do not match.
_LEADING_SHA = re.compile(
    r"(?:(?:commit|sha|コミット):? ?|[\w./-]++@)?([0-9a-f]{7,}+)(?:\.{1,3}+(?= |$)|(?=[ (,;>]|[^\x00-\x7f]|$))"
)
_SPLIT_TAIL = re.compile(r" (?=[a-f]*+\d)[0-9a-f]{4,}+(?: |$)")
_SHA_REMARK = re.compile(r"\([^()]*+\)|(?: (?:--?|#|//) |, )(?=[^\W\d])(?![0-9a-f]{7})(?!(?:or|and|to|now) )[^>→]*+$")


def id_key(text: str) -> str:
    """The form in which IDs, executors and roles compare."""
    if not text.isascii():
        text = INVISIBLE.sub("", text)
        pieces = (unicodedata.normalize("NFKC", text[at : at + _PIECE]) for at in range(0, len(text), _PIECE))
        text = _DASHES.sub("-", "".join(pieces))
    return " ".join(text.casefold().split())


def without_remark(key: str) -> str:
    """An `id_key` without a trailing `(done)` or `(#12)`. One with another number, like `(part 2)`, is other work."""
    return re.sub(r"(?<=\S) ?\((?:#\d++|[^()\d])*+\)$", "", key) if len(key) <= _PIECE else key


def names_item(stated: str, known: str) -> bool:
    return id_key(known) in (id_key(stated), without_remark(id_key(stated)))


def without_citations(text: str) -> str:
    return _CITATION.sub("", text).strip()


def bare_id(text: str) -> str:
    """An ID without the brackets, `※` notes and citations after it. `(part 2)` and `fix(auth)` stay."""
    text = without_citations(text)
    for _ in range(_MOST_REMARKS if len(text) <= _LONGEST_WITH_REMARKS else 0):
        found = _LAST_REMARK.search(text, 1)
        if not found or _PART.fullmatch(id_key(found["round"] or (found["square"] or "").strip("0123456789^"))):
            break
        text = text[: found.start()].rstrip()
    return text


def read_sha(text: str) -> str | None:
    """The one SHA that a value states, in lower case."""
    text = _COMMIT_URL.sub(r"\1", _LINK.sub(_link_as_sha, id_key(text)))
    text = _SHA_DECORATION.sub("", text).strip()
    found = _LEADING_SHA.match(text)
    if not found:
        return None
    sha, rest = found[1], text[found.end() :]
    if _SPLIT_TAIL.match(rest):
        return None
    # A remark may give the same SHA with more digits. The longer form is then the one that must match the head.
    for other in _HEX_WORD.findall(rest):
        if other.startswith(sha):
            sha = other
        elif other[:7] == sha[:7] and not sha.startswith(other):
            return None
    # Looking for remarks only near the SHA keeps the search linear.
    unexplained = _SHA_REMARK.sub(" ", rest[:500]) + rest[500:]
    return sha if all(sha.startswith(other) for other in _HEX_WORD.findall(unexplained)) else None


def sha_matches(stated: str, live: str) -> bool:
    """Whether `stated` names the commit `live`. Every digit counts, since models invent the tail of a real prefix."""
    return len(stated) >= 7 and live.lower().startswith(stated.lower())


def told_apart(stated: str, live: str) -> tuple[str, str]:
    """Shortens two SHAs for display, unless they start alike, as when a model has invented the tail of a real one."""
    return (stated, live) if stated[:7] == live[:7] else (stated[:7], live[:7])


def _link_as_sha(link: re.Match[str]) -> str:
    """A link stands for the SHA that it shows, or else for its target. If the two disagree, it states both."""
    shown, target = _HEX_WORD.search(link[1]), _COMMIT_URL.match(link[2])
    if not target:
        return link[1]
    if not shown:
        return target[1]
    agree = target[1].startswith(shown[0]) or shown[0].startswith(target[1])
    return link[1] if agree else f"{shown[0]} {target[1]}"
