"""GitHub's manifest flow: what is sent to GitHub, and what is done with its answer."""

import base64
import hmac
import re
import secrets
from dataclasses import dataclass, replace
from typing import Any, Self

from bot.github.app import App, register
from bot.github.errors import GitHubError
from bot.language import tr
from bot.server.credentials import Credentials, credentials_path, store_credentials
from bot.server.manifest import load_manifest
from bot.server.settings import CALLBACK_PATH, WEBHOOK_PATH, Settings
from bot.server.web.organisation import NAME


@dataclass(frozen=True)
class Attempt:
    """One try at registering. It travels through GitHub as `state`, so its App can be named even after a restart."""

    organisation: str  # empty for a personal account
    suffix: str  # of the App's name, which must be unique across GitHub

    @classmethod
    def begin(cls, organisation: str, token: str) -> Self:
        return cls(organisation, organisation or _signature("name", token)[:6])

    @classmethod
    def from_state(cls, state: str) -> Self | None:
        """Reads a state without checking its signature."""
        found = re.fullmatch(rf"({NAME}|)\.({NAME})\.[0-9a-f]+", state)
        return cls(found[1], found[2]) if found else None

    def state(self, token: str) -> str:
        """Signs the attempt with the token, which GitHub must not see."""
        text = f"{self.organisation}.{self.suffix}"
        return f"{text}.{_signature(text, token)}"

    @property
    def app_name(self) -> str:
        return f"{load_manifest()['name']} {self.suffix}"[:34]

    def apps_url(self, settings: Settings) -> str:
        owner = f"/organizations/{self.organisation}" if self.organisation else ""
        return f"{settings.github_web_url}{owner}/settings/apps"


@dataclass(frozen=True)
class Registered:
    app_url: str
    credentials: Credentials
    stored: bool
    warnings: list[str]

    @property
    def key(self) -> str:
        """The private key as one line, which any host's settings can hold."""
        return base64.b64encode(self.credentials.private_key.encode()).decode()


def manifest_for(settings: Settings, attempt: Attempt, redirect_url: str, *, for_chats: bool) -> dict[str, Any]:
    manifest = {**load_manifest(), "name": attempt.app_name, "redirect_url": redirect_url}
    if public := settings.handoff_public_url:
        if for_chats:
            manifest["callback_urls"] = [public + CALLBACK_PATH]
            manifest["default_permissions"]["contents"] = "write"
        return {**manifest, "url": public, "hook_attributes": {"url": public + WEBHOOK_PATH, "active": True}}
    return {**manifest, "default_events": [], "hook_attributes": {"url": manifest["url"], "active": False}}


def redeem(settings: Settings, code: str) -> Registered:
    """Exchanges GitHub's code for the credentials, and stores them."""
    app = register(settings.github_api_url, code)
    # GitHub shows these only once, so from here on a failure is a warning on the page that shows them.
    credentials = Credentials(str(app.app_id), app.private_key, app.webhook_secret or secrets.token_hex(32))
    if app.grant.writes_contents:
        credentials = replace(credentials, client_id=app.client_id, client_secret=app.client_secret)
    warnings, stored = [], True
    try:
        store_credentials(settings, credentials)
    except OSError as error:
        stored = False
        warnings.append(
            tr("{path} could not be written ({reason}).", path=credentials_path(settings), reason=error.strerror)
        )
    if settings.handoff_public_url and not app.webhook_secret:
        try:
            App(settings.github_api_url, credentials.app_id, app.private_key).set_webhook_secret(
                credentials.webhook_secret
            )
        except GitHubError as error:
            warnings.append(
                tr("{error}. Enter the WEBHOOK_SECRET below on the App's settings page yourself.", error=error)
            )
    return Registered(app.url, credentials, stored, warnings)


def _signature(text: str, token: str) -> str:
    return hmac.new(token.encode(), text.encode(), "sha256").hexdigest()
