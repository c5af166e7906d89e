"""The front page and the set-up pages: who may see which, and where each leads.

The printed token lets a browser start. A signed `state` lets it finish. Its cookie lets it see the result again.
Links between the pages are relative, because a proxy may hide the server's address.
"""

import hmac
import json
import re
import secrets
import threading
import unicodedata
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import structlog
from flask import Blueprint, Response, g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from bot import clock
from bot.core.config.policy import POLICY_PATH
from bot.github.errors import GitHubError, NotFoundError
from bot.language import current_language, first_known, speaking, translation
from bot.render.policy import first_policy
from bot.server.credentials import credentials_path
from bot.server.runtime import Runtime
from bot.server.settings import MCP_PATH
from bot.server.web.organisation import read_organisation
from bot.server.web.registration import Attempt, Registered, manifest_for, redeem

log = structlog.get_logger()
_COOKIE = "handoff_setup"
_SHOWN_SECONDS = 3600
PRIVATE_HEADERS = {
    "Cache-Control": "no-store",
    # This keeps the token in the address private.
    "Referrer-Policy": "strict-origin",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
}


def setup_page(runtime: Runtime, token: str) -> Blueprint:
    page = Blueprint("setup", __name__)
    flow, one_at_a_time = _Flow(runtime, token), threading.Lock()

    @page.get("/")
    def front() -> ResponseReturnValue:
        with speaking(browsers_language()):
            return render_template("front.html", ready=runtime.credentials is not None)

    @page.route("/setup", methods=["GET", "POST"])
    def setup() -> ResponseReturnValue:
        request.max_content_length = 2**16
        given = request.values.to_dict()  # The body is read first, so that a slow sender does not hold the lock.
        with one_at_a_time, speaking(browsers_language()):
            return flow.answer(given)

    @page.app_errorhandler(404)
    def not_found(_: Exception) -> ResponseReturnValue:
        with speaking(browsers_language()):
            front = "../" * (request.path.count("/") - 1) or "./"
            return render_template("not_found.html", front=front), 404, PRIVATE_HEADERS

    page.add_app_template_filter(_in_phrases, "in_phrases")
    page.add_app_template_global(_sentence, "tr")
    page.add_app_template_global(_link, "link")
    page.add_app_template_global(current_language)

    @page.after_request
    def keep_private(response: Response) -> Response:
        response.headers.update(PRIVATE_HEADERS)
        if "cookie" in g:
            # Without a path, the cookie follows whatever prefix a proxy serves the pages under.
            response.set_cookie(_COOKIE, g.cookie, path=None, secure=g.https, httponly=True, samesite="Lax")
        return response

    return page


@dataclass(frozen=True)
class _Result:
    registered: Registered
    code: str
    cookie: str
    shown_until: float


class _Flow:
    def __init__(self, runtime: Runtime, token: str) -> None:
        self._runtime = runtime
        self._settings = runtime.settings
        self._token = token
        self._result: _Result | None = None

    def answer(self, given: dict[str, str]) -> ResponseReturnValue:
        if self._result or self._runtime.credentials:
            return self._afterwards(given)
        if "code" in given:
            return self._finish(given["code"], given.get("state", ""))
        if not _same(given.get("token", ""), self._token):
            return self._page("no_token.html", 403)
        if request.method == "POST":
            # The form says where the browser is. That is passed on to a GET, which Back and Reload can return to.
            chosen = {name: given.get(name, "") for name in ("org", "chats")}
            query = {"token": self._token, **chosen, "page": _this_page(given.get("page") or request.referrer or "")}
            return redirect(f"setup?{urlencode(query)}", 303)
        chats = bool(given.get("chats"))
        if "org" not in given:
            return self._page("owner.html", token=self._token, chats=chats)
        organisation = read_organisation(given["org"], self._settings.github_web_url)
        # The request's own address is no guide, since a proxy may have replaced its host and cut its path.
        public = self._settings.handoff_public_url
        way_back = _this_page(given.get("page", "")) or (public and f"{public}/setup")
        if organisation is None or not way_back:
            typed = {"org": given["org"], "chats": chats, "way_back": way_back, "asks_address": not way_back}
            return self._page("owner.html", 400, token=self._token, unreadable=organisation is None, **typed)
        return self._confirmation(organisation, way_back, chats)

    def _confirmation(self, organisation: str, way_back: str, chats: bool) -> ResponseReturnValue:
        _remember_browser(way_back)  # Done now, in case the page that first shows the result never arrives.
        attempt = Attempt.begin(organisation, self._token)
        manifest = manifest_for(self._settings, attempt, way_back, for_chats=chats)
        return self._page(
            "register.html", attempt=attempt, manifest=manifest, manifest_json=json.dumps(manifest), token=self._token
        )

    def _finish(self, code: str, state: str) -> ResponseReturnValue:
        attempt = Attempt.from_state(state)
        if not (attempt and _same(state, attempt.state(self._token))):
            return self._page("restarted.html", 403, attempt=attempt)
        try:
            registered = redeem(self._settings, code)
        except NotFoundError:
            return self._page("spent.html", 410, attempt=attempt)
        except GitHubError as error:
            return self._page("unanswered.html", 502, attempt=attempt, error=error)
        cookie = _remember_browser(self._settings.handoff_public_url or request.host_url)
        self._result = _Result(registered, code, cookie, clock.now() + _SHOWN_SECONDS)
        try:
            self._runtime.activate(registered.credentials)
        except Exception:  # Whatever went wrong, the credentials must still be shown.
            log.exception("not started after set-up")
        return self._done(registered)

    def _afterwards(self, given: dict[str, str]) -> ResponseReturnValue:
        result = self._result
        if not (result and _same(request.cookies.get(_COOKIE, ""), result.cookie) and clock.now() < result.shown_until):
            return self._page("closed.html", 404)
        is_another_app = given.get("code", result.code) != result.code
        return self._done(result.registered, Attempt.from_state(given.get("state", "")) if is_another_app else None)

    def _done(self, registered: Registered, unused: Attempt | None = None) -> ResponseReturnValue:
        path, running = credentials_path(self._settings), self._runtime.credentials is not None
        steps = {"policy": first_policy(current_language()), "policy_path": POLICY_PATH, "mcp": MCP_PATH}
        return self._page("done.html", 200, app=registered, path=path, running=running, attempt=unused, **steps)

    def _page(self, template: str, status: int = 200, **values: Any) -> ResponseReturnValue:
        return render_template(template, settings=self._settings, **values), status


def browsers_language() -> str:
    return first_known(name for name, weight in request.accept_languages if weight)


def _sentence(text: str, /, **values: object) -> Markup:
    """A page's sentence is ours and may hold tags. Its arguments are escaped."""
    return Markup(translation(text)).format(**values)


def _link(url: str, label: str) -> Markup:
    return Markup('<a href="{}" target="_blank" rel="noopener">{}</a>').format(url, label)


def _in_phrases(heading: Markup) -> Markup:
    """Marks where a Japanese heading may break: after a phrase's kana, and never before its particle."""
    joined = re.sub(" (?=[はにのを])", "&nbsp;", heading)
    return Markup(re.sub("(?<=[ぁ-ん])(?=[ァ-ヶ一-龯])", "<wbr>", joined))


def _this_page(url: str) -> str:
    """The set-up page's address without its query, which holds the token. Empty if the text is no such address."""
    plain = unicodedata.normalize("NFKC", url).strip()
    found = re.match(r"https?://[\w.:\[\]-]+(?:/[^\s?#]*)?/setup(?=[?#]|$)", plain)
    return found[0] if found else ""


def _remember_browser(address: str) -> str:
    """Gives the browser a cookie unless it has one, and returns the cookie."""
    if not (cookie := request.cookies.get(_COOKIE)):
        cookie = g.cookie = secrets.token_urlsafe(24)
        g.https = address.startswith("https://")
    return cookie


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())
