"""Where the phases keep a cycle, and which steps may follow from what is kept."""

from contextlib import AbstractContextManager
from typing import Protocol

from bot.core.refusal import RefusalError
from bot.cycle.model import Cycle, Phase, next_step
from bot.language import tr

_SHORTEST_SHA = 7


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


def require_seen(cycle: Cycle | None, expect: str | None, step: str) -> None:
    """Several chats may share a cycle. The refusal does not give the right value, or it would be copied unread."""
    if cycle is None or expect is None:
        return
    given, advice = expect.strip().lower(), tr("Read the cycle as it is now, and show the user: handoff cycle status")
    if not given:
        cause = tr("`expect` is needed. It comes with the result that shows the files, or the diff.")
        raise RefusalError("ERROR", cause, advice)
    if step == "start" and not (len(given) >= _SHORTEST_SHA and cycle.pin.startswith(given)):
        cause = tr("The cycle's pin is not `expect`. Another chat may have prepared it again, with newer files.")
        raise RefusalError("BLOCKED_STALE_STATE", cause, advice)
    if step == "apply" and given != cycle.expect:
        cause = tr("What is staged is not what `expect` stands for. Another chat may have staged something else.")
        raise RefusalError("BLOCKED_STALE_STATE", cause, advice)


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
