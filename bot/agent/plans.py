"""The plan that a branch was started from, on disk: one file for each clone and branch."""

from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass

from bot.agent.checkout import Checkout
from bot.local.state import StateFile, digest, state_folder


@dataclass(frozen=True)
class Started:
    """It is stored under these names."""

    branch: str
    key: str  # the work item, as IDs compare
    header: str  # the plan as it was read, written out
    issue: int | None
    repository: str | None  # of the issue
    session: str
    base: str  # the commit that the branch was made at
    claim: str  # a commit that only this start made. The remote holds it if this start won
    at: float
    finished: bool = False


class StartedFile:
    def __init__(self, checkout: Checkout, branch: str) -> None:
        self._file = StateFile(state_folder(checkout.git.common_dir) / "plans" / f"{digest(branch)}.json")

    def load(self) -> Started | None:
        return self._file.load(lambda content: Started(**content))

    def save(self, started: Started) -> None:
        self._file.save(asdict(started))

    def delete(self) -> None:
        self._file.path.unlink(missing_ok=True)


def starting(checkout: Checkout) -> AbstractContextManager[None]:
    """Lets one `start` at a time run in a clone and its worktrees."""
    return StateFile(state_folder(checkout.git.common_dir) / "plans" / "start.json").locked()


def started_here(checkout: Checkout) -> Started | None:
    """The plan of the branch that is checked out, unless the options name other work."""
    selection = checkout.selection
    if selection.number or selection.header is not None or not checkout.found:
        return None
    started = StartedFile(checkout, checkout.branch).load() if checkout.local_branch or checkout.pinned else None
    return started if started and started.finished else None
