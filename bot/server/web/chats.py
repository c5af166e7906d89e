"""The routes for chats: MCP, OAuth and the consent page. Their code is imported at the first request."""

import re
import secrets
import threading
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, g, make_response, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response as AnyResponse

from bot.language import speaking, tr
from bot.server.runtime import Runtime
from bot.server.settings import CALLBACK_PATH, CONSENT_PATH, MCP_PATH
from bot.server.web.setup import PRIVATE_HEADERS, browsers_language

if TYPE_CHECKING:
    from bot.server.chats.consent import Refusal
    from bot.server.chats.service import Service

# Each request holds one of the server's threads. So many are added for them, which keeps the rest free for webhooks.
MOST_CALLS, MOST_SIGN_IN_REQUESTS = 24, 16
THREADS = MOST_CALLS + MOST_SIGN_IN_REQUESTS
MAX_CALL_BYTES, MAX_SIGN_IN_BYTES = 4 * 2**20, 16 * 2**10
_RESOURCE_METADATA = "/.well-known/oauth-protected-resource"
_SERVER_METADATA = "/.well-known/oauth-authorization-server"
_EVERY_METHOD: dict[str, Any] = {"methods": ["GET", "POST", "DELETE", "OPTIONS"]}


def chat_routes(runtime: Runtime) -> Blueprint:
    routes, lazy = Blueprint("chats", __name__), _Lazy(runtime)
    calls, sign_in_requests = threading.Semaphore(MOST_CALLS), threading.Semaphore(MOST_SIGN_IN_REQUESTS)
    public = urlsplit(runtime.settings.handoff_public_url or "")
    is_https = public.scheme == "https"
    cookie_name = "__Host-handoff_sign_in" if is_https else "handoff_sign_in"  # No other host can set the first.

    @routes.before_request
    def admit() -> ResponseReturnValue | None:
        if not lazy.client():
            abort(404)
        if not is_https and public.hostname not in ("localhost", "127.0.0.1", "::1"):
            return _error(503, "server_error", "Signing in needs a HANDOFF_PUBLIC_URL that starts with https://.")
        slots, limit = (
            (calls, MAX_CALL_BYTES) if request.endpoint == "chats.mcp" else (sign_in_requests, MAX_SIGN_IN_BYTES)
        )
        if (request.content_length or 0) > limit:
            return _error(413, "invalid_request", f"The request is over {limit // 2**10:,} KiB. Send less at a time.")
        if not slots.acquire(blocking=False):
            busy = "Handoff is busy with other requests from chats, and did nothing. Try again in a few seconds."
            return _error(503, "temporarily_unavailable", busy, {"Retry-After": "5"})
        g.slots = slots
        return None

    @routes.teardown_request
    def leave(_: BaseException | None) -> None:
        if slots := g.pop("slots", None):
            slots.release()

    def pass_on(path: str) -> AnyResponse:
        return Response.from_app(lazy.service().application, request.environ | {"PATH_INFO": path}, buffered=True)

    @routes.route(MCP_PATH, **_EVERY_METHOD)
    @routes.route(f"{MCP_PATH}/", **_EVERY_METHOD)
    def mcp() -> ResponseReturnValue:
        return pass_on(MCP_PATH)

    @routes.route("/<any(authorize, register, revoke, token):name>", **_EVERY_METHOD)
    def oauth(name: str) -> ResponseReturnValue:
        from bot.server.chats.consent import Refusal

        response = pass_on(f"/{name}")
        if name != "authorize" or response.status_code != 400:
            return response
        # The browser cannot be sent back to the client, so a person reads this.
        with speaking(browsers_language()):
            reason = tr(
                "This server does not know this connector, or the address that it returns to. "
                "Remove the connector in the chat's settings, and add it again."
            )
            return _onward(Refusal(400, reason))

    # Clients ask for these two at the host's root, some with the address's path after them.
    @routes.route(_RESOURCE_METADATA, **_EVERY_METHOD)
    @routes.route(f"{_RESOURCE_METADATA}/<path:_rest>", **_EVERY_METHOD)
    def resource_metadata(_rest: str = "") -> ResponseReturnValue:
        return pass_on(_RESOURCE_METADATA + public.path + MCP_PATH)

    @routes.route(_SERVER_METADATA, **_EVERY_METHOD)
    @routes.route(f"{_SERVER_METADATA}/<path:_rest>", **_EVERY_METHOD)
    def server_metadata(_rest: str = "") -> ResponseReturnValue:
        return pass_on(_SERVER_METADATA)

    @routes.get(CONSENT_PATH)
    def ask() -> ResponseReturnValue:
        from bot.server.chats.consent import Refusal

        request_id, cookie = request.args.get("request", ""), request.cookies.get(cookie_name, "")
        cookie = cookie if re.fullmatch(r"[\w-]{43}", cookie) else secrets.token_urlsafe(32)
        with speaking(browsers_language()):
            if isinstance(question := lazy.service().consent.ask(request_id, cookie), Refusal):
                return _onward(question)
            page = render_template("consent.html", question=question, request_id=request_id, server=public.netloc)
        response = make_response(page, PRIVATE_HEADERS)
        response.set_cookie(cookie_name, cookie, secure=is_https, httponly=True, samesite="Lax")
        return response

    @routes.post(CONSENT_PATH)
    def answer() -> ResponseReturnValue:
        form, cookie = request.form, request.cookies.get(cookie_name, "")
        request_id, proof = form.get("request", ""), form.get("proof", "")
        with speaking(browsers_language()):
            return _onward(lazy.service().consent.answer(request_id, cookie, proof, agrees="cancel" not in form))

    @routes.get(CALLBACK_PATH)
    def callback() -> ResponseReturnValue:
        state, code, error = (request.args.get(name, "") for name in ("state", "code", "error"))
        with speaking(browsers_language()):
            return _onward(lazy.service().consent.finish(state, request.cookies.get(cookie_name, ""), code, error))

    return routes


class _Lazy:
    """The set-up page can supply the credentials while the server runs."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._lock = threading.Lock()
        self._service: Service | None = None

    def client(self) -> tuple[str, str] | None:
        """The App's client ID and secret, if chats are on."""
        held = self._runtime.credentials
        if self._runtime.settings.handoff_public_url and held and held.client_id and held.client_secret:
            return held.client_id, held.client_secret
        return None

    def service(self) -> "Service":
        with self._lock:
            if not self._service:
                from bot.server.chats.service import Service

                self._service = Service(self._runtime.settings, self._runtime.engine, *(self.client() or abort(404)))
            return self._service


def _onward(step: "str | Refusal") -> ResponseReturnValue:
    if isinstance(step, str):
        return redirect(step, 303), PRIVATE_HEADERS
    return render_template("not_signed_in.html", refusal=step), step.status, PRIVATE_HEADERS


def _error(status: int, code: str, reason: str, headers: dict[str, str] | None = None) -> ResponseReturnValue:
    """In OAuth's form, which clients show."""
    return {"error": code, "error_description": reason}, status, headers or {}
