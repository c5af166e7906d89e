"""What the docs promise about verdicts, written from them alone. It must import nothing from `bot`."""

from dataclasses import dataclass, field
from datetime import datetime

ID, SHA, GRANTS, BANS = "WORK_ITEM_ID", "CURRENT_HEAD_SHA", "AUTHORIZED_ACTIONS", "PROHIBITED_ACTIONS"
IDENTITY, STALE, AUTHORITY, OK = WORST_FIRST = "BLOCKED_IDENTITY", "BLOCKED_STALE_STATE", "BLOCKED_AUTHORITY", "OK"
INSIDERS = ("dev", "maintainer", "claude[bot]")  # two with write access, and a bot that is trusted by default


@dataclass(frozen=True)
class Words:
    """What a text means. The model never parses Markdown."""

    fields: dict = field(default_factory=dict)
    command: str | None = None
    action: str | None = None  # that a check asks about
    handed: str | None = None  # the SHA that a check gives


@dataclass(frozen=True)
class Text:
    id: int  # grows with time, for comments and reviews alike
    author: str
    created_at: datetime
    is_review: bool
    words: Words


@dataclass(frozen=True)
class Commit:
    sha: str
    date: datetime


@dataclass(frozen=True)
class Pull:
    number: int
    author: str
    branch: str
    head: Commit
    description: Words
    texts: tuple[Text, ...] = ()
    open: bool = True

    def counts(self, author):
        return author == self.author or author in INSIDERS


def header_in_force(pull):
    """The fields, and whether an ID conflict stands."""
    fields, conflict, sha_stated_at = dict(pull.description.fields), False, None
    for text in pull.texts:
        patch = text.words.fields if pull.counts(text.author) else {}
        if ID in patch:
            conflict = patch[ID] != fields.get(ID, patch[ID])
            if conflict:
                continue
        if "EXECUTOR" in patch and patch["EXECUTOR"] != fields.get("EXECUTOR"):
            fields.pop(GRANTS, None)
        if SHA in patch:
            sha_stated_at = text.created_at
        fields |= patch
    if sha_stated_at and pull.description.fields.get(SHA) == pull.head.sha and pull.head.date > sha_stated_at:
        fields[SHA] = pull.head.sha
    return fields, conflict


def verdict(pull, action=None, handed=None):
    fields, conflict = header_in_force(pull)
    if conflict or ID not in fields or fields.get("BRANCH", pull.branch) != pull.branch:
        return IDENTITY
    if fields.get(SHA) != pull.head.sha or handed not in (None, pull.head.sha):
        return STALE
    if not pull.open and action in ("push", "merge"):
        return STALE
    granted = set(fields.get(GRANTS, "").split(", ")) - set(fields.get(BANS, "").split(", "))
    return OK if action in (None, "read", *granted) else AUTHORITY


def status(pull, pulls):
    """The state on an open pull request's head, and its description up to the colon."""
    sharing = [other for other in pulls if other.open and other.head == pull.head]
    deciding = [other for other in sharing if other.author in INSIDERS] or sharing
    worst = min(deciding, key=lambda other: (WORST_FIRST.index(verdict(other)), other.number))
    named = f" in #{worst.number}" if len(deciding) > 1 else ""
    return "success" if verdict(worst) == OK else "failure", verdict(worst) + named
