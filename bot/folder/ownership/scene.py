"""What the rules are told about a working tree, and what they answer."""

from enum import Enum, auto
from typing import NamedTuple

from bot.folder.ownership.status import Status
from bot.local.git import Git


class Scene(NamedTuple):
    """One working tree, as one session sees it."""

    status: Status
    foreign: frozenset[str]  # the changed paths that are not this session's alone
    live_here: tuple[str, ...]  # other live sessions in this working tree
    live_anywhere: tuple[str, ...]  # other live sessions in any worktree of the repository, this one included
    peers: frozenset[str]  # the foreign paths that a live peer changed
    unasked: frozenset[str]  # the foreign paths that are staged wholesale only after asking the user


class Advice(Enum):
    NAME_YOUR_PATHS = auto()
    COMMIT_YOUR_PATHS = auto()
    ASK_THE_USER = auto()
    SNAPSHOT = auto()
    WORKTREE = auto()
    READ_AGAIN = auto()
    MOVE_IT_AWAY = auto()


class Denial(NamedTuple):
    git: Git  # the working tree at stake
    reason: str  # one sentence, such as "`git stash` would hide changes that are not yours."
    advice: Advice
    paths: tuple[str, ...] = ()
    sessions: tuple[str, ...] = ()


class Danger(NamedTuple):
    """A working tree in which a command could discard changes, so that it needs a snapshot first."""

    git: Git
    ignored: tuple[str, ...] = ()  # ignored files or folders that the command would delete, from the root
    deleted: tuple[str, ...] = ()  # what it certainly deletes, from the root; the root itself is empty


class Review(NamedTuple):
    denial: Denial | None
    dangers: tuple[Danger, ...]
