"""The set-up page: registers the App by GitHub's manifest flow, and closes once there are credentials."""

import base64
import hmac
import json
import re
import secrets
import threading
from typing import Any
from urllib.parse import urlsplit

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from bot.github.app import App, register
from bot.github.errors import GitHubError
from bot.server.credentials import Credentials, credentials_path, store_credentials
from bot.server.jobs.events import WEBHOOK_PATH
from bot.server.manifest import load_manifest
from bot.server.runtime import Runtime
from bot.server.settings import Settings

_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",  # the address holds the token
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
}


def setup_page(runtime: Runtime, token: str) -> Blueprint:
    page = Blueprint("setup", __name__)
    state = hmac.new(token.encode(), b"state", "sha256").hexdigest()  # GitHub sees this, so it must not be the token.
    finishing = threading.Lock()

    @page.get("/setup")
    def setup() -> ResponseReturnValue:
        with finishing:
            if runtime.credentials:
                return _refusal("Handoff is already set up, so this page is closed.", 404)
            if "code" in request.args:
                if not _was_given("state", state):
                    return _refusal("This answer from GitHub is not for this server. Start again from its link.", 403)
                return _finish(runtime, request.args["code"])
        if not _was_given("token", token):
            return _refusal("Open the link that “handoff serve” printed when it last started.", 403)
        return _form(runtime.settings, token, state)

    @page.after_request
    def keep_private(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return page


def _was_given(name: str, secret: str) -> bool:
    return hmac.compare_digest(request.args.get(name, "").encode(), secret.encode())


def _refusal(message: str, status: int) -> ResponseReturnValue:
    return render_template("refusal.html", message=message), status


def _form(settings: Settings, token: str, state: str) -> ResponseReturnValue:
    organisation = request.args.get("org", "").strip().rstrip("/").rpartition("/")[2].removeprefix("@")
    if not re.fullmatch(r"[A-Za-z0-9_-]*", organisation):
        return _refusal("An organisation's name has only letters, digits and hyphens. Go back and correct it.", 400)
    owner = f"/organizations/{organisation}" if organisation else ""
    manifest = _manifest(settings, organisation or state[:6])
    return render_template(
        "register.html",
        action=f"{settings.github_web_url}{owner}/settings/apps/new?state={state}",
        manifest=manifest,
        manifest_json=json.dumps(manifest),
        organisation=organisation,
        token=token,
    )


def _manifest(settings: Settings, suffix: str) -> dict[str, Any]:
    manifest, public = load_manifest(), settings.handoff_public_url
    manifest["name"] = f"{manifest['name']} {suffix}"[:34]  # names are unique across GitHub
    # GitHub sends the browser back to the address that it used. Behind a proxy, only the setting knows the scheme.
    here = public if public and urlsplit(public).netloc == request.host else request.host_url.rstrip("/")
    manifest["redirect_url"] = f"{here}/setup"
    if public:
        return {**manifest, "url": public, "hook_attributes": {"url": public + WEBHOOK_PATH, "active": True}}
    return {**manifest, "default_events": [], "hook_attributes": {"url": manifest["url"], "active": False}}


def _finish(runtime: Runtime, code: str) -> ResponseReturnValue:
    settings = runtime.settings
    try:
        app = register(settings.github_api_url, code)
    except GitHubError as error:
        return _refusal(f"{error}. Reload this page; after an hour, start again from the printed link.", 502)
    # GitHub shows these only once, so from here on a failure is a warning on the page that shows them.
    credentials = Credentials(str(app.app_id), app.private_key, app.webhook_secret or secrets.token_hex(32))
    warnings, path = [], credentials_path(settings)
    try:
        store_credentials(settings, credentials)
    except OSError as error:
        warnings.append(f"{path} could not be written ({error.strerror}). Save the settings below now.")
    if settings.handoff_public_url and not app.webhook_secret:
        try:
            App(settings.github_api_url, credentials.app_id, app.private_key).set_webhook_secret(
                credentials.webhook_secret
            )
        except GitHubError as error:
            warnings.append(f"{error}. Enter the WEBHOOK_SECRET below on the App's settings page yourself.")
    runtime.activate(credentials)
    key = base64.b64encode(app.private_key.encode()).decode()
    return render_template("done.html", app_url=app.url, credentials=credentials, key=key, path=path, warnings=warnings)
