"""Finding what changed unseen. GitHub never resends a webhook, so this is how downtime heals.

A sweep fans out from the App to its installations to their repositories, and only ever stores nudges.
"""

import hashlib
from collections.abc import Iterator

import sqlalchemy as sa

from bot.core.config.policy import POLICY_PATH
from bot.core.config.yaml_file import MAX_BYTES
from bot.core.model import Pull
from bot.github.api import PAGE_SIZE
from bot.github.app import App
from bot.server.jobs.context import JobContext
from bot.server.jobs.events import queued_pull
from bot.server.queue.inbox import add_waiting, is_waiting
from bot.server.queue.nudges import Job, Nudge, Reason
from bot.server.store import repositories
from bot.server.store.index import Index

SWEEPS = {Reason.SWEEP, Reason.DEEP_SWEEP}
_OVERLAP_SECONDS = 60  # how long a change may take to appear in GitHub's listing


def sweep_app(job: Job, app: App, engine: sa.Engine) -> None:
    installations = app.installations()
    with engine.begin() as connection:
        for gone in repositories.installations(connection) - {installation.id for installation in installations}:
            repositories.forget(connection, gone)
        # A sweep that is still under way is not restarted, so that less urgent work gets its turn.
        due = [i.id for i in installations if not i.suspended and not is_waiting(connection, i.id, _depth(job))]
        add_waiting(connection, [Nudge(_depth(job), installation) for installation in due])


def sweep_installation(job: Job, app: App, engine: sa.Engine) -> None:
    installation = job.target.installation
    listed = app.repositories(installation)
    with engine.begin() as connection:
        repositories.forget(connection, installation, but={repository.id for repository in listed})
        for repository in listed:
            repositories.save(connection, repository.id, installation, name=repository.name)
        add_waiting(connection, [Nudge(_depth(job), installation, r.id) for r in listed if not r.archived])


def sweep_repository(context: JobContext) -> None:
    """Queues what has changed since the last sweep. With no change, that is three requests that are not billed."""
    with context.index() as index:
        state = repositories.read(index.connection, index.repository)
    newest = None
    for pulls in _changed(context, state.swept_through):
        newest = newest or pulls[0]
        with context.index() as index:
            unseen = [pull for pull in pulls if not index.has_seen(pull)]
            add_waiting(
                index.connection, [context.nudge(p.number, _urgency(index, p, state.swept_through)) for p in unseen]
            )
    tip = newest and context.repo.tip(newest.repository.default_branch)
    if tip:
        _find_merge_groups(context)
        if tip != state.swept_tip:
            apply_policy(context, known=state.policy_digest, quietly=state.policy_digest is None)
    with context.index() as index:
        if Reason.DEEP_SWEEP in context.job.reasons:
            add_waiting(index.connection, [context.nudge(number, Reason.RECHECK) for number in index.open_numbers()])
        through = newest.updated_at.timestamp() if newest else 0
        context.save_repository(index, swept_through=through, swept_tip=tip)


def apply_policy(context: JobContext, known: str | None = None, *, quietly: bool = False) -> None:
    """If the policy file no longer has the `known` digest, outdates it and (unless `quietly`) queues each open PR."""
    data = context.repo.file(POLICY_PATH, None, MAX_BYTES)
    digest = hashlib.sha256(data or b"").hexdigest()
    if digest == known:
        return
    context.outdate_policy()
    nudges = [] if quietly else [context.nudge(pull.number, Reason.MISSED) for pull in context.repo.pulls("open")]
    with context.index() as index:
        add_waiting(index.connection, nudges)
        context.save_repository(index, policy_digest=digest)


def _depth(job: Job) -> Reason:
    return Reason.DEEP_SWEEP if Reason.DEEP_SWEEP in job.reasons else Reason.SWEEP


def _urgency(index: Index, pull: Pull, since: float | None) -> Reason:
    """A pull request that an earlier sweep left for the backfill keeps that low priority, to spare the quota."""
    if since is not None and (pull.updated_at.timestamp() > since or index.checked_at(pull.number)):
        return Reason.MISSED
    return Reason.BACKFILL if pull.open else Reason.HISTORY


def _changed(context: JobContext, since: float | None) -> Iterator[list[Pull]]:
    """Page by page, newest change first, until a page reaches back to the last sweep."""
    page = []
    for pull in context.repo.pulls("all"):
        page.append(pull)
        if len(page) == PAGE_SIZE:
            yield page
            if since is not None and pull.updated_at.timestamp() < since - _OVERLAP_SECONDS:
                return
            page = []
    if page:
        yield page


def _find_merge_groups(context: JobContext) -> None:
    groups = context.repo.merge_groups()
    with context.index() as index:
        unanswered = [(queued_pull(ref), sha) for ref, sha in groups.items() if index.status(sha) is None]
        add_waiting(index.connection, [context.nudge(number, Reason.ENQUEUED, sha) for number, sha in unanswered])
