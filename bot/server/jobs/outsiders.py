"""Keeping outsiders' comments and edits from using up the installation's quota."""

import time

from bot.pulls.thread import Thread
from bot.server.jobs.context import JobContext
from bot.server.publish.access import NotYetError
from bot.server.publish.answers import PER_OUTSIDER

GATHER_SECONDS = 10


def needs_reading(context: JobContext) -> bool:
    """False if only outsiders who have spent their budget are behind the job, and the verdict cannot have changed.

    If it can have, as by a patch on their own pull request, their events are gathered for a while and read at once.
    """
    changes = context.job.changes
    if context.job.attempts or len(changes) < len(context.job.nudges):  # A failed attempt may have left UNVERIFIED.
        return True
    if not all(change.stranger and _has_spent(context, change.stranger) for change in changes):
        return True
    if not any(change.may_patch for change in changes):
        return False
    if (wait := changes[0].heard_at + GATHER_SECONDS - time.time()) > 0:
        raise NotYetError(wait)
    return True


def charge_outsiders(context: JobContext, thread: Thread) -> None:
    """Counts this reading against the budget of each outsider who caused it, unless it only repeats one."""
    for login in {change.stranger for change in context.job.changes if change.stranger}:
        if not (thread.policy.trusts(login) or context.can_write(login)):
            _readings(context, login).add(context.job.changes[-1].heard_at)


def _has_spent(context: JobContext, login: str) -> bool:
    return len(_readings(context, login) - {context.job.changes[-1].heard_at}) >= PER_OUTSIDER


def _readings(context: JobContext, login: str) -> set[float]:
    """A new policy may trust the login, so it starts a new budget."""
    return context.caches.outsiders.get((context.repository, context.stored.policy_edition, login), set)
