"""Keeping outsiders' comments and edits from using up the installation's quota."""

import time

from bot.core.config.policy import is_bot
from bot.pulls.thread import Thread
from bot.server.jobs.context import JobContext
from bot.server.publish.access import NotYetError
from bot.server.publish.answers import FOR_ALL_OUTSIDERS, PER_OUTSIDER

GATHER_SECONDS = 10
_EVERYONE = ""


def needs_reading(context: JobContext) -> bool:
    """False if only outsiders who have spent their budget are behind the job, and the verdict cannot have changed.

    If it can have, as by a patch on their own pull request, their events are gathered for a while and read at once.
    """
    changes = context.job.changes
    if context.job.attempts or len(changes) < len(context.job.nudges):  # A failed attempt may have left UNVERIFIED.
        return True
    if all(change.stranger and _has_spent(context, change.stranger, PER_OUTSIDER) for change in changes):
        if not any(change.may_patch for change in changes):
            return False
    # In a crowd, a new name may be a private member's, so it is gathered too and never dropped.
    elif not (all(change.stranger and not is_bot(change.stranger) for change in changes) and _is_crowded(context)):
        return True
    if (wait := changes[0].heard_at + GATHER_SECONDS - time.time()) > 0:
        raise NotYetError(wait)
    return True


def charge_outsiders(context: JobContext, thread: Thread) -> None:
    """Counts this reading against the budget of each outsider who caused it, unless it only repeats one."""
    for login in {change.stranger for change in context.job.changes if change.stranger}:
        if not (thread.policy.trusts(login) or context.can_write(login)):
            for budget in (login, _EVERYONE):
                _readings(context, budget).add(context.job.changes[-1].heard_at)


def _is_crowded(context: JobContext) -> bool:
    return _has_spent(context, _EVERYONE, FOR_ALL_OUTSIDERS)


def _has_spent(context: JobContext, login: str, budget: int) -> bool:
    return len(_readings(context, login) - {context.job.changes[-1].heard_at}) >= budget


def _readings(context: JobContext, login: str) -> set[float]:
    """A new policy may trust the login, so it starts a new budget."""
    return context.caches.outsiders.get((context.repository, context.stored.policy_edition, login), set)
