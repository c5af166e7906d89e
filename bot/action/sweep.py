"""Looking over all open work, for what no run has handled, and for the board.

No run remembers what the last one saw, so each pull request and plan is reconciled against a snapshot, which costs
little and takes no writes. Only one that has something to write is then read live.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import NamedTuple

from bot import clock
from bot.action.context import Reading
from bot.action.run import Reconciler, Run
from bot.core.config.policy import Policy
from bot.core.markers import ACTIONS_LOGIN, is_from_app
from bot.core.model import Issue, Pull
from bot.github.errors import GitHubError, is_refusal
from bot.github.snapshot import Snapshot, WouldWriteError
from bot.pulls.plans import described_key, read_comments, thread_of
from bot.pulls.progress import of_pull
from bot.pulls.texts import parse
from bot.pulls.thread import discussion
from bot.reconcile.answers import MAX_AGE_SECONDS
from bot.reconcile.board import publish_board
from bot.reconcile.context import Occasion
from bot.reconcile.judging import judge, read_thread
from bot.reconcile.plan import reconcile_issue
from bot.reconcile.pull import reconcile
from bot.reconcile.unverified import refuse_unknown_groups

# Beyond these, only sweeps refresh the board, since it takes a reading of every open pull request.
BOARD_MOST_OPEN, BOARD_SPARED_CALLS = 20, 600
_AT_ONCE = 8
_MOST_UNKNOWN_ISSUES = 20  # whose older comments are read, in case those make them plans


class _Due(NamedTuple):
    reconciler: Reconciler
    number: int
    occasion: Occasion


def sweep(run: Run) -> None:
    """The latest changes come first, in case the quota ends. Plans wait for the pull requests, which they show."""
    since = clock.now() - MAX_AGE_SECONDS
    snapshot = run.retrying(lambda _: Snapshot(run.repo, since))
    policy = run.retrying(lambda _: Reading(snapshot, 0, Occasion(), run.known).policy())
    run.retrying(lambda _: run.known.listing.described(policy))  # now, so that the threads need not each do it
    run.find_groups()
    whole = Reading(run.repo, 0, Occasion(), run.known)
    refuse_unknown_groups(whole, whole.groups(0))

    def due(place: Pull | Issue) -> _Due:
        occasion = Occasion(live=False, missed=place.updated_at.timestamp() > since, urgent=False)
        return _Due(reconcile if isinstance(place, Pull) else reconcile_issue, place.number, occasion)

    def needs_work(each: _Due) -> bool:
        try:
            return bool(each.reconciler(Reading(snapshot, each.number, each.occasion, run.known)).again_in)
        except (WouldWriteError, GitHubError):
            return True

    def batches(places: Iterable[Pull | Issue]) -> list[list[_Due]]:
        waiting = [due(place) for place in sorted(places, key=lambda place: place.updated_at, reverse=True)]
        return [waiting[start:][:_AT_ONCE] for start in range(0, len(waiting), _AT_ONCE)]

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for batch in batches(snapshot.listed_pulls.values()) + batches(_may_be_plans(snapshot)):
            if not run.may_go_on():
                return
            looks = {each: pool.submit(copy_context().run, needs_work, each) for each in batch}
            for each in [each for each, look in looks.items() if look.result()]:
                if run.may_go_on():
                    run.settle(*each)
    if policy.board and run.may_go_on():
        run.retrying(lambda _: _publish_board(run, snapshot, policy))


def refresh_board(run: Run, policy: Policy) -> None:
    if policy.board and len(run.known.listing.open) <= BOARD_MOST_OPEN and run.has_calls(BOARD_SPARED_CALLS):
        run.retrying(lambda _: _publish_board(run, Snapshot(run.repo, clock.now()), policy))


def _may_be_plans(snapshot: Snapshot) -> list[Issue]:
    def has_sign(issue: Issue) -> bool:
        comments = snapshot.latest.get(issue.number, ())
        return bool(described_key(issue.body)) or any(is_from_app(c, None) or parse(c.body).patches for c in comments)

    issues = snapshot.listed_issues.values()
    unknown = [each for each in issues if not (snapshot.has_comments_of(each.number) or has_sign(each))]
    return [*filter(has_sign, issues), *unknown[:_MOST_UNKNOWN_ISSUES]]


def _publish_board(run: Run, snapshot: Snapshot, policy: Policy) -> None:
    """What this run has not read yet is read from the snapshot."""
    known = run.known
    for pull in snapshot.listed_pulls.values():
        if pull.number not in known.works:
            reading = Reading(snapshot, pull.number, Occasion(), known)
            thread = read_thread(reading, pull, discussion(snapshot, pull.number))
            known.works[pull.number] = judge(reading, thread).work
    for issue in _may_be_plans(snapshot):
        if issue.number not in known.works:
            reading = Reading(snapshot, issue.number, Occasion(), known)
            comments = read_comments(snapshot, issue.number)
            reading.record_plan(None, thread_of(issue, comments, policy, reading.can_write))
    listed = (known.listing.whole.get(each.member.number, each) for each in known.listing.described(policy))
    ended = (thread for thread, member in listed if member.merged and member.insider)
    works = {thread.pull.number: of_pull(thread.pull, thread.fold, policy) for thread in ended} | known.works
    try:
        publish_board(run.repo, ACTIONS_LOGIN, list(filter(None, works.values())), at_once=True)
    except GitHubError as error:
        if not is_refusal(error):  # Otherwise issues are turned off, or the run names the permission that it lacks.
            raise
