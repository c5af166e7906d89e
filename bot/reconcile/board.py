"""Keeping the board current, given the work. GitHub alone says which issue it is, and whether it has been stopped."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from bot import clock
from bot.core import markers
from bot.core.evidence import standing
from bot.core.gate.commit_status import OWN_CHECKS
from bot.core.model import Issue
from bot.core.turns import arrange, goes_quiet_at, open_plans
from bot.core.work import Turn, Work
from bot.github import evidence
from bot.github.errors import GitHubError, is_refusal
from bot.github.repo import Repo
from bot.pulls.progress import read_claims
from bot.pulls.texts import digest
from bot.render.board import TITLE, Objections, board

EDIT_SECONDS = 60
_MOST_EXAMINED = 10  # rows whose checks and reviews are read
_CHECKS_WATCHED_SECONDS = 3600  # No event tells of a check, so those that have not passed are read again for this long.


class Shown(NamedTuple):
    """What a front end may remember of the board. Without it, GitHub is asked."""

    digest: str | None = None  # of the text that it was last seen or made to show; None if in doubt
    written_at: float | None = None  # of the last attempt


_FORGOTTEN = Shown()


def publish_board(
    repo: Repo,
    login: str,
    works: Sequence[Work],
    shown: Shown = _FORGOTTEN,
    remember: Callable[[Shown], None] = lambda shown: None,
    *,
    at_once: bool = False,
) -> float | None:
    """Safe to run twice. Returns when to run it again even if nothing happens, or None.

    Edits are kept a minute apart, unless the caller cannot come back and asks for this one `at_once`.
    """
    now = clock.now()
    if shown.written_at and now < shown.written_at + EDIT_SECONDS:
        return shown.written_at + EDIT_SECONDS
    arranged = arrange(works, datetime.fromtimestamp(now, UTC), read_claims(repo, open_plans(works)))
    objections, is_unsettled = _examine(repo, arranged)
    quiet_at = goes_quiet_at(arranged)
    again_at = now + EDIT_SECONDS if is_unsettled else quiet_at.timestamp() if quiet_at else None
    body = board(arranged, objections)
    if digest(body) == shown.digest:
        return again_at

    boards = [issue for issue in repo.issues_by(login) if _is_board(issue)]
    live = [issue for issue in boards if issue.open]
    for surplus in live[1:]:  # Two writers have both found none.
        repo.edit_issue(surplus.number, state="closed")
    if not live and (boards or not repo.about().has_issues):
        return None
    if not live or live[0].body.replace("\r\n", "\n").strip() != body:
        if live and not (at_once or shown.written_at) and now < (due := live[0].updated_at.timestamp() + EDIT_SECONDS):
            return due
        # If the reply is lost, GitHub's list shows the issue by the time that the next attempt looks.
        remember(Shown(None, now))
        if live:
            repo.edit_issue(live[0].number, body=body)
        else:
            repo.open_issue(TITLE, body)
        shown = Shown(None, clock.now())
    remember(shown._replace(digest=digest(body)))
    return again_at


def _is_board(issue: Issue) -> bool:
    """Of our own issues. Someone may have edited either away."""
    return issue.body.startswith(markers.BOARD) or issue.title == TITLE


def _examine(repo: Repo, works: Sequence[Work]) -> tuple[dict[int, Objections], bool]:
    """What speaks against the pull requests that wait for a person, and whether their checks may yet say more."""
    found, is_unsettled = {}, False
    waiting = [(work, work.head) for work in works if work.head and work.item.turn is Turn.PERSON]
    for work, head in waiting[:_MOST_EXAMINED]:
        try:
            checks = [*evidence.check_runs(repo, head, {}), *evidence.statuses(repo, head)]
        except GitHubError as error:
            if not is_refusal(error):
                raise
            checks = []
        checks = [check for check in checks if check.name.casefold() not in OWN_CHECKS]
        reviews = standing(evidence.reviews(repo, work.item.number))
        found[work.item.number] = Objections(
            tuple(sorted({check.name for check in checks if check.failed})),
            tuple(each.author for each in reviews if each.state == "CHANGES_REQUESTED" and each.by_member),
        )
        age = clock.now() - work.item.updated_at.timestamp()
        is_open = any(not check.satisfies for check in checks) or (not checks and age < EDIT_SECONDS)
        is_unsettled |= is_open and age < _CHECKS_WATCHED_SECONDS
    return found, is_unsettled
