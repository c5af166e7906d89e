"""A clone as the place of a call, and the tools that need one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from bot.checkout import calls, gate
from bot.checkout import push as pushing
from bot.checkout import start as starting
from bot.checkout.checkout import Checkout
from bot.checkout.sources.search import open_repo
from bot.cycle.local import Step, in_clone
from bot.folder.commands.peers import live_peers
from bot.github.repo import Repo
from bot.mcp.handover import Expect
from bot.render.outcome import Arguments, Outcome
from bot.work.patches import HandBack, Handover, Receipt


@dataclass(frozen=True)
class Clone:
    checkout: Checkout

    @property
    def session(self) -> str:
        return self.checkout.session

    def open_repo(self, name: str) -> Repo:
        return open_repo(self.checkout.folder, name)

    def resume(self, work_item: str | None) -> Outcome:
        return calls.resume(self.checkout, work_item)

    def report(self, subject: str | None, repositories: Sequence[str]) -> Outcome:
        return calls.report(self.checkout, subject, repositories)

    def check(self, action: str | None, expect: str | None) -> Outcome:
        return gate.check(self.checkout, action, expect)

    def hand_to(self, handover: Handover, expect: str | None) -> Outcome:
        return calls.hand_to(self.checkout, handover, expect)

    def hand_back(self, note: HandBack, expect: str | None) -> Outcome:
        return calls.hand_back(self.checkout, note, expect)

    def finish(self, receipt: Receipt, expect: str | None) -> Outcome:
        return calls.finish(self.checkout, receipt, expect)

    def cycle(self, step: Step[Arguments], *given: Arguments.args, **options: Arguments.kwargs) -> Outcome:
        return in_clone(self.checkout.folder, step, *given, **options)


def start(
    place: Clone, issue: Annotated[int | None, Field(ge=1)] = None, again: bool = False, here: bool = False
) -> Outcome:
    """Claim the plan in an `issue` or a `header` file, and switch to its branch. `again` starts a successor to a plan
    that was started before. `here` starts it on the current branch, if you were given one."""
    return starting.start(place.checkout, live_peers, issue, again, here)


def accept(place: Clone, expect: Expect = None) -> Outcome:
    """Pass the gate, and pin the commit, work item, executor and role for this session. Call this before you edit."""
    return gate.accept(place.checkout, expect)


def push(place: Clone, force: bool = False) -> Outcome:
    """Push your commits, unless anyone else has pushed since you accepted, and update the header. `force` pushes a
    rewritten branch, and needs the grant force-push, or rebase if no commit changes."""
    return pushing.push(place.checkout, force)


def sync(place: Clone, sha: str | None = None) -> Outcome:
    """Show what came since the header's commit. Given the head's `sha`, move the header and your pin to it."""
    return calls.sync(place.checkout, sha)
