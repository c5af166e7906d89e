"""Who makes a call, and what their clone adds to it."""

import shlex
from dataclasses import dataclass
from typing import ClassVar

from bot.core.gate.question import Pin, WorkingCopy
from bot.core.gate.report import Report


@dataclass
class Caller:
    """One without a clone. A front end overrides what it can tell, or spells differently."""

    session: str = ""
    pin: Pin | None = None
    has_terminal: ClassVar[bool] = True  # and so `handoff sync` and `handoff template`

    def command(self, *words: str) -> str:
        """How advice spells another call about the same work."""
        return shlex.join(["handoff", *words])

    def directions(self, report: Report) -> str | None:
        """How to get to the place or the commit that the gate wants, if there is a safe way."""
        return None

    def working_copy(self) -> WorkingCopy | None:
        return None

    def has_unpushed(self, report: Report) -> bool:
        return False

    def has_uncommitted(self, branch: str) -> bool:
        return False
