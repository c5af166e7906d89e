"""How IDs, actions and SHAs compare, however they were typed."""

import re
import unicodedata

# A joiner that builds an emoji is part of what the reader sees, so it stays.
INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u180e\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]"
    "|\u200d(?![\u2600-\u27bf\U0001f300-\U0001faff])"
)
_DASHES = re.compile("[\u058a\u2010-\u2015\u2043\u2212\u2e3a\u2e3b]")
# Normalising a long run of combining marks takes quadratic time. No ID is longer than one piece.
_PIECE = 256

_SPELLINGS = {
    "read": ("読み取り", "読取", "閲覧"),
    "comment": ("コメント",),
    "edit": ("edit-files", "edit-code", "編集"),
    "commit": ("git-commit", "コミット"),
    "push": ("git-push", "プッシュ"),
    "force-push": (
        "forcepush",
        "push-force",
        "push-f",
        "git-push-force",
        "強制プッシュ",
        "強制push",
        "フォースプッシュ",
    ),
    "rebase": ("git-rebase", "リベース"),
    "review": ("レビュー",),
    "approve": ("approve-pr", "承認"),
    "merge": ("merge-pr", "pr-merge", "merge-pull-request", "マージ", "prマージ", "prのマージ"),
    "deploy": ("デプロイ",),
    "release": ("リリース",),
    "test": ("テスト",),
}
_ALIASES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings}
COMMON_ACTIONS = frozenset(_SPELLINGS)

_HEX_WORD = re.compile(r"(?<![0-9a-z])[0-9a-f]{7,}+(?![0-9a-z])")
_LINK = re.compile(r"\[([^\[\]]*+)\]\(([^()]*+)\)")
_COMMIT_URL = re.compile(
    r"https?://[\w.:-]++(?:/[\w.-]++){0,8}?/(?:commits?|tree|changes)/([0-9a-f]{7,}+)/?(?:[?#][^\s<>()]*+)?"
)
_SHA_DECORATION = re.compile(
    r"</?(?:code|tt|kbd|b|strong)>|[`*\"'“”「」\[\]]|^<(?=[0-9a-f]++>)|(?<![0-9a-z])_|_(?![0-9a-z])"
)
# What may touch the digits rules out `abc1234~1`, `abc1234-dirty` and `abc1234...89ef`.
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


def action_name(text: str) -> str:
    """An action's canonical name. A qualifier stays part of the name, so it never equals the bare action."""
    name = re.sub(r"[ _-]+", "-", id_key(text).strip("_ "))
    return _ALIASES.get(name, name)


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
    # A remark that spells the same SHA out in full adds digits, and those must match too.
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


def _link_as_sha(link: re.Match[str]) -> str:
    """A link stands for the SHA that it shows, or else for its target. If the two disagree, it states both."""
    shown, target = _HEX_WORD.search(link[1]), _COMMIT_URL.match(link[2])
    if not target:
        return link[1]
    if not shown:
        return target[1]
    agree = target[1].startswith(shown[0]) or shown[0].startswith(target[1])
    return link[1] if agree else f"{shown[0]} {target[1]}"
