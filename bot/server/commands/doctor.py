"""`handoff doctor`: is everything in place for the App to work?"""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from bot.github.app import App, Grant, Installation
from bot.github.errors import GitHubError
from bot.language import tr
from bot.server.credentials import Credentials, require_credentials
from bot.server.manifest import load_manifest
from bot.server.queue import heartbeats
from bot.server.schema import existing_database, missing_file
from bot.server.settings import CALLBACK_PATH, MCP_PATH, WEBHOOK_PATH, Settings, StartupError
from bot.server.store.health import find_problem

_LEVELS = ["none", "read", "write", "admin"]
_REVIEW_EVENT = "pull_request_review"  # the App works without it
_FOR_PLANS = "issues"  # likewise this event, and the right to write them


@dataclass(frozen=True)
class Result:
    subject: str
    ok: bool
    detail: str


def examine(settings: Settings) -> Iterator[Result]:
    yield _database(settings)
    try:
        yield from _github(settings, require_credentials(settings))
    except StartupError as error:
        yield Result("credentials", False, str(error))
    except GitHubError as error:
        if error.status == 401:
            detail = tr("{error}. APP_ID and PRIVATE_KEY must be of one App, and the clock right.", error=error)
        else:
            detail = tr("{error}. Check GITHUB_API_URL.", error=error)
        yield Result("credentials", False, detail)


def _database(settings: Settings) -> Result:
    if path := missing_file(settings):
        writable = os.access(next(folder for folder in path.parents if folder.exists()), os.W_OK | os.X_OK)
        if writable:
            return Result("database", True, tr("none yet; `handoff serve` will make {path}", path=path))
        return Result("database", False, tr("none yet; `handoff serve` cannot make {path}", path=path))
    try:
        with existing_database(settings) as engine:
            if problem := find_problem(engine, thorough=True):
                detail = tr(
                    "The database cannot be used ({problem}). If its disk is full, make room. "
                    "If it is damaged, restore a backup or start with an empty one.",
                    problem=problem,
                )
                return Result("database", False, detail)
            workers = heartbeats.alive(engine, settings.handoff_worker_timeout_seconds)
            running = (
                tr("{count} running", count=workers)
                if workers
                else tr("none running; start `handoff serve` or `handoff worker`")
            )
            return Result("database", True, tr("{kind}; workers: {running}", kind=engine.dialect.name, running=running))
    except StartupError as error:
        return Result("database", False, str(error))


def _github(settings: Settings, credentials: Credentials) -> Iterator[Result]:
    app = App(settings.github_api_url, credentials.app_id, credentials.private_key)
    profile = app.profile()
    yield Result("credentials", True, tr("GitHub knows the App as {login}", login=profile.login))
    hook = app.webhook_url()
    yield _webhook(settings, app, hook)
    yield _grant("App", profile.grant, bool(hook), tr("Add them on the App's settings page."))
    if hook and _REVIEW_EVENT not in profile.grant.events:
        advice = tr(
            "The App does not get {event}, so a review is seen late. On the App's settings page, under"
            ' "Permissions & events", tick "Pull request review". It needs no new permission.',
            event=_REVIEW_EVENT,
        )
        yield Result("reviews", True, advice)
    yield from _plans(profile.grant, bool(hook))
    installations = app.installations()
    yield _chats(settings, credentials, profile.grant, installations)
    if not installations:
        yield Result(
            "installations",
            False,
            tr("There are none. Install the App at {url}", url=profile.url + "/installations/new"),
        )
    for installation in installations:
        subject = f"installation {installation.account}"
        if installation.suspended:
            yield Result(subject, False, tr("It is suspended. Its owner can resume it."))
        else:
            yield _grant(
                subject, installation.grant, bool(hook), tr("Once the App asks for them, its owner must accept.")
            )
            if _writes_issues(profile.grant) and not _writes_issues(installation.grant):
                advice = tr(
                    "It has not accepted the permission to write issues, so plans get no answers and there is no"
                    " board. Its owner can accept at {url}",
                    url=installation.url,
                )
                yield Result(subject, True, advice)


def _plans(grant: Grant, needs_events: bool) -> Iterator[Result]:
    if not _writes_issues(grant):
        advice = tr(
            "The App may not write issues, so plans get no answers and there is no board. On the App's settings page,"
            ' under "Permissions & events", set "Issues" to "Read and write". Each installation must then accept.'
        )
        yield Result("plans", True, advice)
    if needs_events and _FOR_PLANS not in grant.events:
        advice = tr(
            "The App does not get {event}, so a new or edited plan is seen late. On the App's settings page, under"
            ' "Permissions & events", tick "Issues".',
            event=_FOR_PLANS,
        )
        yield Result("plans", True, advice)


def _chats(settings: Settings, credentials: Credentials, grant: Grant, installations: list[Installation]) -> Result:
    """Chats are optional, so what they lack is never a failure. GitHub does not show an App's callback URLs."""
    public, steps = settings.handoff_public_url or "", []
    if not public.startswith("https://"):
        steps.append(tr("Set HANDOFF_PUBLIC_URL to an https:// address that they can reach."))
    if not (credentials.client_id and credentials.client_secret):
        steps.append(tr("On the App's settings page, generate a client secret."))
        steps.append(tr("Set GITHUB_CLIENT_ID and GITHUB_CLIENT_SECRET from that page, and restart."))
    state = tr("Off. To use Handoff from ChatGPT or claude.ai:") if steps else tr("On, at {url}", url=public + MCP_PATH)
    callback = (public or "HANDOFF_PUBLIC_URL") + CALLBACK_PATH
    steps.append(tr("Make sure that the App's settings page has the callback URL {url}", url=callback))
    if not grant.writes_contents:
        steps.append(
            tr(
                'For cycle_apply, under "Permissions & events", set "Contents" to "Read and write".'
                " Each installation must then accept."
            )
        )
    steps += [
        tr("For cycle_apply, accept the permission to write contents at {url}", url=each.url)
        for each in installations
        if grant.writes_contents and not each.grant.writes_contents
    ]
    return Result("chats", True, "\n     - ".join([state, *steps]))


def _writes_issues(grant: Grant) -> bool:
    return grant.permissions.get(_FOR_PLANS) == "write"


def _webhook(settings: Settings, app: App, hook: str | None) -> Result:
    expected = f"{settings.handoff_public_url or ''}{WEBHOOK_PATH}"
    if not hook and settings.handoff_public_url:
        return Result(
            "webhook",
            False,
            tr("The App gets none. On its settings page, enter {url} and tick its events.", url=expected),
        )
    if not hook:
        polls = settings.handoff_sweep_seconds != 0
        return Result(
            "webhook",
            polls,
            tr("none, so sweeps find changes") if polls else tr("none, and HANDOFF_SWEEP_SECONDS is 0"),
        )
    if not hook.endswith(expected):
        detail = tr("GitHub sends to {hook}. Change it to {url} on the App's settings page.", hook=hook, url=expected)
        return Result("webhook", False, detail)
    last = app.last_delivery_status()
    if last is not None and not 200 <= last < 300:
        cause = (
            tr("WEBHOOK_SECRET is not the App's secret")
            if last == 401
            else tr("check that GitHub can reach the server")
        )
        answer = last or tr("no answer")
        detail = tr("The last delivery to {hook} got {answer}: {cause}.", hook=hook, answer=answer, cause=cause)
        return Result("webhook", False, detail)
    return Result("webhook", True, hook)


def _grant(subject: str, grant: Grant, needs_events: bool, fix: str) -> Result:
    manifest = load_manifest()
    wanted: Mapping[str, str] = manifest["default_permissions"] | {_FOR_PLANS: "read"}
    missing = [
        tr("permission {name}: {level}", name=name, level=level)
        for name, level in wanted.items()
        if _LEVELS.index(grant.permissions.get(name, "none")) < _LEVELS.index(level)
    ]
    events = [
        event for event in manifest["default_events"] if needs_events and event not in (_REVIEW_EVENT, _FOR_PLANS)
    ]
    missing += [tr("event {event}", event=event) for event in events if event not in grant.events]
    if missing:
        return Result(subject, False, tr("Missing {what}. {fix}", what=", ".join(missing), fix=fix))
    return Result(subject, True, tr("has all it needs"))
