"""What a run does for its event: the pull request or plan that it names, then those that this one affects."""

from collections.abc import Iterator

from bot.action.context import Reading
from bot.action.event import Event, Subject
from bot.action.listing import named_in_summary
from bot.action.run import Reconciler, Run
from bot.action.sweep import refresh_board, sweep
from bot.core.lineage import relatives
from bot.core.model import Pull, Relation
from bot.github.errors import GitHubError, is_refusal
from bot.pulls.plans import described_key, read_comments
from bot.reconcile.context import Occasion
from bot.reconcile.memory import Judgement
from bot.reconcile.plan import reconcile_issue
from bot.reconcile.pull import reconcile
from bot.reconcile.unverified import refuse_unknown_groups

_UNCHANGED, _MISSED = Occasion(live=False), Occasion(live=False, missed=True)

Affected = Iterator[tuple[Reconciler, int, Occasion]]


def handle(run: Run, event: Event) -> None:
    try:
        if event.subject is Subject.EVERYTHING:
            sweep(run)
        elif event.subject is Subject.ISSUE:
            _on_issue(run, event)
        elif event.group and not event.number:
            groups = [event.group]
            run.retrying(lambda _: refuse_unknown_groups(Reading(run.repo, 0, event.occasion, run.known), groups))
        elif event.subject is Subject.PULL:
            _on_pull(run, event)
    except GitHubError as error:
        run.failures[0] = error


def _on_pull(run: Run, event: Event) -> None:
    if event.pusher:
        run.known.writers[event.pusher] = True
    if event.group:
        run.known.groups[event.group] = event.number
    elif not event.occasion.pushed:  # A push takes it out of the queue.
        run.find_groups()
    reading = run.settle(reconcile, event.number, event.occasion)
    if reading.judgement and not run.failures:
        _settle_all(run, _affected_by_pull(event, reading, reading.judgement))
        if not (event.occasion.pushed or event.group) and reading.judgement.entry.member.insider:
            refresh_board(run, reading.policy())


def _on_issue(run: Run, event: Event) -> None:
    """An issue that is no plan may have been one."""
    run.find_groups()
    named = run.retrying(lambda _: _named_by(run, event.number))
    reading = run.settle(reconcile_issue, event.number, event.occasion)
    if not run.failures:
        _settle_all(run, _affected_by_issue(reading, named))
        if reading.entry or event.is_described:
            refresh_board(run, reading.policy())


def _named_by(run: Run, issue: int) -> set[int]:
    """Ask before the issue is reconciled. If it is no longer a plan, that deletes its summary."""
    try:
        return named_in_summary(read_comments(run.repo, issue))
    except GitHubError as error:
        if not is_refusal(error):
            raise
        return set()


def _settle_all(run: Run, affected: Affected) -> None:
    for reconciler, number, occasion in affected:
        if number not in run.readings and run.may_go_on():
            run.settle(reconciler, number, occasion)


def _affected_by_pull(event: Event, reading: Reading, judgement: Judgement) -> Affected:
    listing, pull, entry = reading.known.listing, judgement.pull, judgement.entry
    others = [each for each in listing.open.values() if each.number != pull.number]
    sharing = [each for each in others if each.head == event.left][:1]  # Its reading takes in the rest.
    stacked = [each for each in others if each.base_branch == pull.branch and not pull.from_fork]
    if not (stacked and _is_rewritten(event, reading, pull)):
        stacked = []
    yield from ((reconcile, each.number, _UNCHANGED) for each in (*sharing, *stacked))
    if not event.is_described:
        return
    if entry.member.insider:
        key = entry.member.key
        on_item = (number for number, issue in listing.issues.items() if key and described_key(issue.body) == key)
        yield from ((reconcile_issue, number, _MISSED) for number in (*entry.issues, *on_item))
    for number, is_next in relatives(entry.member, reading):
        yield reconcile, number, Occasion(live=False, neighbour=is_next)


def _is_rewritten(event: Event, reading: Reading, pull: Pull) -> bool:
    """Only then can a push change the verdict of what is stacked on the branch."""
    if not (event.occasion.pushed and event.left):
        return False
    return reading.repo.compare(event.left, pull.head).relation is not Relation.BEHIND


def _affected_by_issue(reading: Reading, named: set[int]) -> Affected:
    if reading.policy().goes_by_turns:
        branch = reading.entry and reading.entry.branch
        for thread, member in reading.known.listing.described(reading.policy()):
            is_linked = member.number in named or reading.number in thread.issues or thread.pull.branch == branch
            if member.open and member.insider and is_linked:
                yield reconcile, member.number, _MISSED
