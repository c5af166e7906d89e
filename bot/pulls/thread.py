"""One pull request's texts, and whose word counts on it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bot.core.config.policy import Policy, Risk
from bot.core.header.fold import Patch, Source, merge
from bot.core.header.model import Header
from bot.core.header.reader import read_header
from bot.core.header.slash_commands import Command, read_commands
from bot.core.markers import is_from_app
from bot.core.message import Message
from bot.core.model import Comment, Pull
from bot.github.repo import Repo
from bot.pulls.policy import applied

MAX_COMMENTS = 5000


@dataclass(frozen=True)
class Text:
    """The description, or a comment that has something to say to the gate."""

    source: Source
    header: Header | None
    notes: tuple[Message, ...]
    commands: tuple[Command, ...] = ()
    counts: bool = True
    attempted: bool = False  # meant as a patch, and not read as one


@dataclass(frozen=True)
class Thread:
    """A pull request as it was read: its texts in order, and the policy that judges it."""

    pull: Pull
    policy: Policy
    risk: Risk
    comments: tuple[Comment, ...]
    texts: tuple[Text, ...]

    @property
    def too_long(self) -> bool:
        """Whether there are too many comments to read. If so, only the description was read."""
        return self.pull.comment_count > MAX_COMMENTS

    @property
    def patches(self) -> list[Patch]:
        return [Patch(text.source, text.header) for text in self.texts if text.header and text.counts]


def assemble(
    repo: Repo,
    pull: Pull,
    comments: Iterable[Comment],
    policy: Policy,
    can_write: Callable[[str], bool],
    app_login: str | None = None,
) -> Thread:
    comments = tuple(comments) if pull.comment_count <= MAX_COMMENTS else ()
    policy, risk = applied(repo, pull, policy)
    description = read_header(pull.body, expected=True)
    texts = [Text(Source(pull.url, pull.author), description.header, description.notes)]
    for comment in comments:
        if is_from_app(comment, app_login):
            continue
        reading, commands = read_header(comment.body), read_commands(comment.body)
        if reading.header or reading.notes or commands:
            author = comment.author
            counts = author is not None and (author == pull.author or policy.trusts(author) or can_write(author))
            # One comment is one patch, so a new executor and that executor's grants can arrive in separate lines.
            headers = [header for header in (reading.header, *(command.patch for command in commands)) if header]
            source = Source(comment.url, author, comment.id, comment.created_at)
            texts.append(
                Text(
                    source,
                    merge(headers) if headers else None,
                    () if commands and reading.attempted else reading.notes,
                    commands,
                    counts,
                    reading.attempted and not commands,
                )
            )
    return Thread(pull, policy, risk, comments, tuple(texts))


def is_insider(pull: Pull, policy: Policy, can_write: Callable[[str], bool]) -> bool:
    """Whether the team stands behind this pull request. A bot can open one only where it was installed."""
    author = pull.author
    if author is None:
        return not pull.from_fork
    return policy.trusts(author) or (not pull.from_fork and author.endswith("[bot]")) or can_write(author)
