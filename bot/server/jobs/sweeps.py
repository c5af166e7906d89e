"""Finding what changed unseen. GitHub never resends a webhook, so this is how downtime heals.

A job costs far more than the requests that show a repository to be unchanged. So the App's own job looks at every
repository, and only those that have changed get a job. A deep sweep gives one to each. Sweeps only ever store nudges.
"""

import hashlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import takewhile

import sqlalchemy as sa

from bot import clock
from bot.core.config.policy import POLICY_PATH
from bot.core.config.policy_file import policy_or_error
from bot.core.config.yaml_file import MAX_BYTES
from bot.core.model import Listed, Pull, Repository
from bot.github.api import PAGE_SIZE
from bot.github.app import App
from bot.github.errors import GitHubError, NotFoundError, RateLimitedError, SuspendedError, UninstalledError
from bot.github.repo import Repo
from bot.reconcile.announced import queued_pull
from bot.server.jobs.context import JobContext
from bot.server.jobs.plans import LATEST, OVERLAP_SECONDS, sweep_issues
from bot.server.queue.inbox import add_waiting, has_work, is_waiting, pause
from bot.server.queue.nudges import Job, Nudge, Reason
from bot.server.queue.turns import is_paused
from bot.server.store import boards, repositories
from bot.server.store.index import Index
from bot.server.store.memory import open_memory

SWEEPS = {Reason.SWEEP, Reason.DEEP_SWEEP}
_INSTALLATIONS_AT_ONCE = 8


def sweep_app(job: Job, app: App, engine: sa.Engine) -> None:
    installations, depth = app.installations(), _depth(job)
    with engine.begin() as connection:
        for gone in repositories.installations(connection) - {installation.id for installation in installations}:
            repositories.forget(connection, gone)
        # A sweep that is still under way is not restarted, so that less urgent work gets its turn.
        due = [i.id for i in installations if not i.suspended and not is_waiting(connection, i.id, depth)]
        if depth is Reason.DEEP_SWEEP:
            add_waiting(connection, [Nudge(depth, installation) for installation in due])
            return
    with ThreadPoolExecutor(_INSTALLATIONS_AT_ONCE) as pool:
        list(pool.map(partial(_look_over, app, engine), due))


def sweep_installation(job: Job, app: App, engine: sa.Engine) -> None:
    installation = job.target.installation
    if Reason.INSTALLED in job.reasons:
        app.installations()  # Its owner may have accepted new permissions, which take a new token.
    listed = _list_repositories(app, engine, installation)
    with engine.begin() as connection:
        add_waiting(connection, [Nudge(_depth(job), installation, repository.id) for repository in listed])


def sweep_repository(context: JobContext) -> None:
    """Queues the pull requests, plans, merge groups and policy that have changed since the last sweep."""
    with _unless_pulls_are_off(context):
        _sweep(context)
    sweep_issues(context)


def apply_policy(context: JobContext, known: str | None = None, *, quietly: bool = False) -> None:
    """Reads the policy file, and acts on a change.

    If the file's digest is not the `known` one, every worker is made to read the policy again, and every open pull
    request is queued. `quietly` leaves out the queueing, for a repository's first sweep, which queues them anyway.
    """
    data = context.repo.file(POLICY_PATH, None, MAX_BYTES)
    digest = hashlib.sha256(data or b"").hexdigest()
    if digest == known:
        return
    context.outdate_policy()
    with context.memory() as index:
        boards.switch(index.connection, index.repository, on=data is not None and policy_or_error(data).board)
        boards.make_due(index.connection, index.repository)
    with _unless_pulls_are_off(context):
        nudges = (
            []
            if quietly
            else [context.job.nudge(pull.number, Reason.NEW_POLICY) for pull in context.repo.pulls("open")]
        )
        with context.memory() as index:
            add_waiting(index.connection, nudges)
            context.save_repository(index, policy_digest=digest)


def _look_over(app: App, engine: sa.Engine, installation: int) -> None:
    """Queues a sweep of each repository that has changed. What cannot be read is queued too, since a job retries."""
    whole = Nudge(Reason.SWEEP, installation)
    with engine.connect() as connection:
        if has_work(connection, whole.key) or is_paused(connection, installation, Reason.SWEEP, clock.now()):
            return
    try:
        for repository in _list_repositories(app, engine, installation):
            nudge = Nudge(Reason.SWEEP, installation, repository.id)
            with_issues = repository.has_issues and app.may_read_issues(installation)
            if _needs_job(app.repo(installation, repository.id), repository, engine, nudge, with_issues):
                with engine.begin() as connection:
                    add_waiting(connection, [nudge])
    except (GitHubError, SuspendedError, UninstalledError) as error:
        with engine.begin() as connection:
            if isinstance(error, RateLimitedError):
                pause(connection, installation, min(error.wait_seconds or 60, 3700))
            add_waiting(connection, [whole])


def _list_repositories(app: App, engine: sa.Engine, installation: int) -> list[Repository]:
    """Brings the stored list up to date, and returns the repositories whose pull requests can change."""
    listed, reads_issues = app.repositories(installation), app.may_read_issues(installation)
    with engine.begin() as connection:
        names = repositories.names(connection, installation)
        repositories.forget(connection, installation, but={repository.id for repository in listed})
        for repository in listed:
            if names.get(repository.id) != repository.name:
                repositories.save(connection, repository.id, installation, name=repository.name)
            # Pull requests that are turned on again come back with their old times, so all must be listed afresh.
            if not repository.has_pulls and repositories.read(connection, repository.id).swept_through is not None:
                repositories.save(connection, repository.id, installation, swept_through=None)
            has_issues = repository.has_issues and reads_issues
            if not has_issues and repositories.read(connection, repository.id).issues_through is not None:
                repositories.save(connection, repository.id, installation, issues_through=None)
                Index(connection, repository.id).remove_plans()
    return [repository for repository in listed if repository.has_pulls and not repository.archived]


def _needs_job(repo: Repo, about: Repository, engine: sa.Engine, nudge: Nudge, with_issues: bool) -> bool:
    with engine.connect() as connection:
        if has_work(connection, nudge.key):
            return False
        state = repositories.read(connection, nudge.repository)
    try:
        return _has_changed(repo, about, engine, nudge, state, with_issues)
    except RateLimitedError:
        raise
    except GitHubError:
        return True


def _has_changed(
    repo: Repo, about: Repository, engine: sa.Engine, nudge: Nudge, state: repositories.Progress, with_issues: bool
) -> bool:
    """With no change, this is at most three requests as a rule, and they are billed only once for each token.

    The list of issues has the pull requests too, so their own list is read only if that one leaves a doubt.
    """
    if state.swept_through is None or (with_issues and state.issues_through is None):
        return True
    pulls_through, issues_through = state.swept_through, state.issues_through or 0
    listed = _listed_since(repo, max(pulls_through, issues_through) - OVERLAP_SECONDS) if with_issues else None
    with open_memory(engine, nudge.repository) as index:
        for issue in (each.issue for each in listed or () if each.issue):
            is_doubted = index.plan(issue.number) and not index.has_seen_plan(issue)
            if is_doubted or issue.updated_at.timestamp() > issues_through:
                return True
        pulls = [each for each in listed or () if not each.issue]
        is_settled = listed is not None and all(
            each.updated_at <= pulls_through and index.has_seen_listed(each) for each in pulls
        )
    recent = [] if is_settled else _changed_since(repo, pulls_through - OVERLAP_SECONDS)
    if recent and recent[0].updated_at.timestamp() > pulls_through:
        return True
    with open_memory(engine, nudge.repository) as index:
        unseen = [replace(nudge, number=pull.number) for pull in recent if not index.has_seen(pull)]
        if not all(has_work(index.connection, pull.key) for pull in unseen):
            return True
        if not unseen and not index.open_numbers():
            return False
    if not (recent or is_settled) or repo.tip(about.default_branch) != state.swept_tip:
        return True
    if not (groups := repo.merge_groups()):
        return False
    with open_memory(engine, nudge.repository) as index:
        return any(index.status(sha) is None for sha in groups.values())


def _listed_since(repo: Repo, since: float) -> list[Listed]:
    def recent(listed: Iterable[Listed]) -> list[Listed]:
        return list(takewhile(lambda each: each.updated_at >= since, listed))

    latest = recent(repo.latest_changes(LATEST))
    return latest if len(latest) < LATEST else recent(repo.changes())


def _changed_since(repo: Repo, since: float) -> list[Pull]:
    def recent(pulls: Iterable[Pull]) -> list[Pull]:
        return list(takewhile(lambda pull: pull.updated_at.timestamp() >= since, pulls))

    latest = recent(repo.latest_pulls(LATEST))
    return latest if len(latest) < LATEST else recent(repo.pulls("all"))


@contextmanager
def _unless_pulls_are_off(context: JobContext) -> Iterator[None]:
    """GitHub answers 404 for the pull requests of a repository that has turned them off. Retrying would not help."""
    try:
        yield
    except NotFoundError:
        if context.repo.about().has_pulls:
            raise


def _sweep(context: JobContext) -> None:
    with context.memory() as index:
        state = repositories.read(index.connection, index.repository)
    newest = None
    for pulls in _changed(context, state.swept_through):
        newest = newest or pulls[0]
        with context.memory() as index:
            unseen = [pull for pull in pulls if not index.has_seen(pull)]
            add_waiting(
                index.connection, [context.job.nudge(p.number, _urgency(index, p, state.swept_through)) for p in unseen]
            )
    tip = newest and context.repo.tip(newest.repository.default_branch)
    if tip:
        _find_merge_groups(context)
        if tip != state.swept_tip:
            apply_policy(context, known=state.policy_digest, quietly=state.policy_digest is None)
    with context.memory() as index:
        if Reason.DEEP_SWEEP in context.job.reasons:
            boards.make_due(index.connection, index.repository, in_doubt=True)
            add_waiting(
                index.connection, [context.job.nudge(number, Reason.RECHECK) for number in index.open_numbers()]
            )
        through = newest.updated_at.timestamp() if newest else 0
        context.save_repository(index, swept_through=through, swept_tip=tip)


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
            if since is not None and pull.updated_at.timestamp() < since - OVERLAP_SECONDS:
                return
            page = []
    if page:
        yield page


def _find_merge_groups(context: JobContext) -> None:
    groups = context.repo.merge_groups()
    with context.memory() as index:
        unanswered = [(queued_pull(ref), sha) for ref, sha in groups.items() if index.status(sha) is None]
        add_waiting(index.connection, [context.job.nudge(number, Reason.ENQUEUED, sha) for number, sha in unanswered])
