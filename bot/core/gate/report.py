"""A verdict together with all that explains it."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.core.gate.judge import Case
from bot.core.gate.permissions import Permissions, permissions, wording_notes
from bot.core.gate.verdict import Cause, Decision
from bot.core.header.model import Field
from bot.core.message import Message, Topic
from bot.core.model import Drift
from bot.core.names import read_sha, sha_matches


@dataclass(frozen=True)
class Note:
    """Worth knowing, and never a block."""

    message: Message
    url: str | None = None


@dataclass(frozen=True)
class Report:
    case: Case
    decision: Decision
    notes: tuple[Note, ...] = ()
    drift: Drift | None = None  # of the stale SHA, once it has been looked up
    head_unconfirmed: bool = False  # taken from the pull request, without asking the branch

    @property
    def permissions(self) -> Permissions:
        return permissions(self.case.header, self.case.location)

    @property
    def stale_sha(self) -> str | None:
        """The commit that someone wrongly takes for the head: the asker's, or else the header's."""
        if self.decision.has(Cause.NOT_EXPECTED):
            return read_sha(self.case.question.expected or "")
        if self.case.question.pin and self.decision.has(Cause.PIN_MOVED):
            return self.case.question.pin.sha
        return self.case.header.text(Field.CURRENT_HEAD_SHA) if self.decision.has(Cause.STALE) else None


def header_notes(case: Case, decision: Decision, base_tip: str | None) -> Iterator[Note]:
    header = case.header
    for name, problem in header.problems.items():
        if not decision.reports(problem):
            yield Note(problem, case.fold.origins[name].url or None)
    for name, message in wording_notes(header, case.location):
        yield Note(message, case.fold.origins[name].url or None)
    if blockers := header.text(Field.BLOCKERS):
        yield Note(Topic.BLOCKERS(blockers=blockers))
    base = header.text(Field.BASE_SHA)
    if base and base_tip and not sha_matches(base, base_tip):
        yield Note(Topic.BASE_MOVED(sha=base[:7]))
