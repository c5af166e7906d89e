"""Where a tool's call is made: in a clone, or on GitHub as a person."""

from collections.abc import Sequence
from typing import Protocol

from bot.cycle.local import Step
from bot.github.repo import Repo
from bot.render.outcome import Arguments, Outcome
from bot.work.patches import HandBack, Handover, Receipt


class Place(Protocol):
    """A server makes one for each call, from the arguments that say which work is meant."""

    def open_repo(self, name: str) -> Repo:
        """Takes OWNER/NAME, or "" for the place's own."""

    def resume(self, work_item: str | None) -> Outcome: ...

    def report(self, subject: str | None, repositories: Sequence[str]) -> Outcome: ...

    def check(self, action: str | None, expect: str | None) -> Outcome: ...

    def hand_to(self, handover: Handover, expect: str | None) -> Outcome: ...

    def hand_back(self, note: HandBack, expect: str | None) -> Outcome: ...

    def finish(self, receipt: Receipt, expect: str | None) -> Outcome: ...

    def cycle(self, step: Step[Arguments], *given: Arguments.args, **options: Arguments.kwargs) -> Outcome:
        """Runs one step of the cycle."""

    @property
    def session(self) -> str:
        """Empty where calls have none."""
