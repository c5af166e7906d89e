"""The tools with which agents hand work over. A function's docstring is the description that the model reads."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from bot.mcp.place import Place
from bot.render.outcome import Outcome
from bot.work.listing import list_work
from bot.work.patches import HandBack, Handover, Receipt

Repos = Annotated[Sequence[str] | str, Field(description="One OWNER/NAME or several.")]
Expect = Annotated[str | None, Field(description="The commit that you were handed.")]


def list_(place: Place, repo: Repos = (), all: bool = False) -> Outcome:
    """Show all work in flight. `all` adds what ended in the last two weeks."""
    return list_work(place.open_repo, _names(repo), ended=all, labelled=True)


def resume(place: Place, id: str | None = None) -> Outcome:
    """Get the brief for the work item `id`, or for a pull request. Call this first."""
    return place.resume(id)


def report(place: Place, subject: str | None = None, repo: Repos = ()) -> Outcome:
    """Get the whole history of a piece of work. `subject` is a work item's ID, a pull request such as #12, or a
    commit."""
    return place.report(subject, _names(repo))


def check(place: Place, action: str | None = None, expect: Expect = None) -> Outcome:
    """Run the gate against the remote branch as it is now, and ask whether `action` (such as merge) is allowed."""
    return place.check(action, expect)


def to(
    place: Place,
    executor: str,
    role: str | None = None,
    allow: Annotated[Sequence[str], Field(description="What they may do. Default: the role's, or nothing.")] = (),
    next: Annotated[str | None, Field(description="What they should do next.")] = None,
    note: Annotated[str, Field(description="Why, what was tried, what was found.")] = "",
    expect: Expect = None,
) -> Outcome:
    """Hand the work to `executor`. Every earlier session loses its hold on it, this one too."""
    return place.hand_to(Handover(executor, role, allow, next, note), expect)


def back(place: Place, note: str, expect: Expect = None) -> Outcome:
    """After a review, give the work back to whoever could push before it. `note` is their next action."""
    return place.hand_back(HandBack(note), expect)


def finish(place: Place, receipt: str, expect: Expect = None) -> Outcome:
    """Say in `receipt` what was done. This ends the grants."""
    return place.finish(Receipt(receipt), expect)


def _names(repo: Sequence[str] | str) -> Sequence[str]:
    return repo.replace(",", " ").split() if isinstance(repo, str) else repo
