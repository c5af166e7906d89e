"""Where the phases keep a cycle, and which steps may follow from what is kept."""

from contextlib import AbstractContextManager
from typing import Protocol

from bot.core.refusal import RefusalError
from bot.cycle.model import Cycle, Phase, next_step
from bot.language import tr


class Store(Protocol):
    def locked(self) -> AbstractContextManager[None]:
        """Keeps other writers out. What is saved meanwhile must outlast a crash at once."""

    def load(self) -> Cycle | None: ...

    def save(self, cycle: Cycle) -> None: ...

    def end(self, cycle: Cycle, outcome: str) -> str:
        """Ends the cycle, and returns where a copy of its work is kept."""

    def about(self, copy: str) -> str:
        """Tells the user how to get at that copy."""

    def copies(self) -> list[str]:
        """The names of the copies that only `read` can show, newest first."""

    def copy(self, name: str) -> Cycle | None: ...


def require(store: Store, step: str, *phases: Phase) -> Cycle:
    cycle = store.load()
    if cycle is None or cycle.phase not in phases:
        raise out_of_order(step, cycle)
    return cycle


def out_of_order(step: str, cycle: Cycle | None) -> RefusalError:
    phase = cycle.phase if cycle else Phase.IDLE
    if cycle:
        cause = tr("`{step}` is out of order: the cycle is {phase}.", step=step, phase=phase)
    else:
        cause = tr("`{step}` is out of order: no cycle is open.", step=step)
    advice = next_step(cycle)
    if step == "apply" and cycle:
        cause += " " + tr("It needs `stage` first.")
    if step == "prepare":
        cause += " " + tr("Its work has not been applied.")
        advice = tr(
            "Finish it with `apply`, or drop it with `handoff cycle discard`. Its next step: {step}", step=advice
        )
    return RefusalError("BLOCKED_PHASE", cause, advice, phase=phase)
