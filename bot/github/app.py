"""The App's own identity on GitHub, and its installations' tokens."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import quote

from github import Auth

from bot import clock
from bot.core.model import Repository
from bot.github import shapes
from bot.github.api import Api, Connections, Quota
from bot.github.errors import GitHubError, NotFoundError, SuspendedError, UninstalledError
from bot.github.repo import Repo

_RENEW_EARLY_SECONDS = 300


@dataclass(frozen=True)
class Grant:
    events: frozenset[str]
    permissions: Mapping[str, str]

    @property
    def writes_contents(self) -> bool:
        """Only an App that was set up for chats asks for this."""
        return self.permissions.get("contents") == "write"

    @property
    def for_the_app(self) -> Mapping[str, str]:
        """What the App's own tokens ask for. Only a person who has signed in may write contents."""
        return {**self.permissions, "contents": "read"} if self.writes_contents else self.permissions


@dataclass(frozen=True)
class Registration:
    """What GitHub hands over, once, for a newly registered App."""

    app_id: int
    private_key: str
    webhook_secret: str | None
    client_id: str
    client_secret: str
    url: str
    grant: Grant


@dataclass(frozen=True)
class Profile:
    login: str
    url: str
    grant: Grant


@dataclass(frozen=True)
class Installation:
    id: int
    account: str
    suspended: bool
    grant: Grant
    url: str  # of its settings page


def register(api_url: str, code: str) -> Registration:
    """The last step of the manifest flow."""
    app = Api(Connections(api_url), None).write("POST", f"/app-manifests/{quote(code, safe='')}/conversions")
    client = app["client_id"], app["client_secret"]
    return Registration(app["id"], app["pem"], app.get("webhook_secret"), *client, app["html_url"], _grant(app))


class App:
    def __init__(self, api_url: str, app_id: str, private_key: str) -> None:
        self._connections = Connections(api_url)
        self._api = Api(self._connections, _Signature(Auth.AppAuth(app_id, private_key)))
        self._installations: dict[int, Api] = {}
        self._tokens: dict[int, _InstallationToken] = {}
        self._login = ""

    def profile(self) -> Profile:
        app = self._api.get("/app")
        self._login = f"{app['slug']}[bot]"
        return Profile(self._login, app["html_url"], _grant(app))

    @property
    def login(self) -> str:
        """The author of the App's comments, as of the last `profile`. It changes when the App is renamed."""
        return self._login or self.profile().login

    def installations(self) -> list[Installation]:
        """A token keeps the permissions that it was made with, so those that this shows to be outdated are dropped."""
        listed = [
            Installation(
                found["id"],
                shapes.login(found.get("account")) or "?",
                bool(found.get("suspended_at")),
                _grant(found),
                found.get("html_url", ""),
            )
            for found in self._api.pages("/app/installations")
        ]
        for installation in listed:
            self._token(installation.id).expect(installation.grant.for_the_app)
        return listed

    def may_read_issues(self, installation: int) -> bool:
        return "issues" in self._token(installation).permissions()

    def may_write_issues(self, installation: int) -> bool:
        """The token says so, which costs no request."""
        return self._token(installation).permissions().get("issues") == "write"

    def repositories(self, installation: int) -> list[Repository]:
        found = self._installation(installation).pages("/installation/repositories", under="repositories")
        return [shapes.repository(data) for data in found]

    def quota(self, installation: int) -> Quota | None:
        """As of this process's last call."""
        return self._installation(installation).quota

    def webhook_url(self) -> str | None:
        """None for an App that gets no events."""
        hook = self._api.find("/app/hook/config") if self.profile().grant.events else None
        return (hook or {}).get("url") or None

    def last_delivery_status(self) -> int | None:
        deliveries = self._api.find("/app/hook/deliveries", per_page=1)
        return int(deliveries[0]["status_code"]) if deliveries else None

    def set_webhook_secret(self, secret: str) -> None:
        self._api.write("PATCH", "/app/hook/config", {"secret": secret})

    def repo(self, installation: int, repository_id: int) -> Repo:
        """By id, so that a rename, or a new repository under the old name, changes nothing."""
        return Repo(self._installation(installation), f"/repositories/{repository_id}")

    def _installation(self, installation: int) -> Api:
        api = Api(self._connections, self._token(installation))
        return self._installations.setdefault(installation, api)

    def _token(self, installation: int) -> "_InstallationToken":
        return self._tokens.setdefault(installation, _InstallationToken(self._api, installation))


def _grant(data: Any) -> Grant:
    return Grant(frozenset(data.get("events") or ()), data.get("permissions") or {})


class _Signature:
    name = "app"

    def __init__(self, auth: Auth.AppAuth) -> None:
        self._auth = auth
        self._token = ""
        self._signed_at = 0.0

    def token(self) -> str:
        """One token serves for a minute of its five, because signing loads the key anew, which takes 40 ms."""
        if not 0 <= clock.now() - self._signed_at < 60:
            self._token, self._signed_at = self._auth.token, clock.now()
        return self._token

    def renew(self, refused: str) -> bool:
        return False


class _InstallationToken:
    """Minted once for all threads, and again shortly before it expires or when GitHub refuses it."""

    def __init__(self, app: Api, installation: int) -> None:
        self.name = str(installation)
        self._app = app
        self._lock = threading.Lock()
        self._token = ""
        self._permissions: Mapping[str, str] = {}
        self._good_until = 0.0

    def permissions(self) -> Mapping[str, str]:
        self.token()
        return self._permissions

    def expect(self, permissions: Mapping[str, str]) -> None:
        if permissions != self._permissions:
            self.renew(self._token)

    def token(self) -> str:
        with self._lock:
            if clock.now() >= self._good_until:
                self._mint()
            return self._token

    def renew(self, refused: str) -> bool:
        with self._lock:
            if refused == self._token:
                self._good_until = 0.0
        return True

    def _mint(self) -> None:
        path = f"/app/installations/{self.name}"
        try:
            wanted = _grant(self._app.get(path)).for_the_app
            minted = self._app.write("POST", f"{path}/access_tokens", {"permissions": wanted})
        except NotFoundError:
            raise UninstalledError(self.name) from None
        except GitHubError as error:
            if error.status == 403 and "suspended" in error.said:
                raise SuspendedError(self.name) from None
            raise
        self._token, self._permissions = minted["token"], minted.get("permissions") or {}
        self._good_until = datetime.fromisoformat(minted["expires_at"]).timestamp() - _RENEW_EARLY_SECONDS
