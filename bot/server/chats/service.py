"""Joins the tools, the SDK's HTTP transport and its OAuth routes into one WSGI application."""

import asyncio
import threading
from typing import Any, cast
from wsgiref.types import WSGIApplication

import sqlalchemy as sa
import structlog
from a2wsgi import ASGIMiddleware
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions, RevocationOptions
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse

from bot.github.api import Api, Connections
from bot.github.sign_in import GitHubSignIn
from bot.server.chats.clients import OFFLINE_ACCESS, redirect_hosts
from bot.server.chats.consent import Consent
from bot.server.chats.github_tokens import PersonsToken, Vault, derive_key
from bot.server.chats.person import Person
from bot.server.chats.provider import Access, Provider
from bot.server.chats.tools import chat_server
from bot.server.settings import CALLBACK_PATH, MCP_PATH, Settings
from bot.server.store.sign_ins import SignIns

log = structlog.get_logger()


class Service:
    def __init__(self, settings: Settings, engine: sa.Engine, client_id: str, client_secret: str) -> None:
        public = settings.handoff_public_url or ""
        self._connections = Connections(settings.github_api_url)
        self._store, self._vault = SignIns(engine), Vault(client_secret)
        self._github = GitHubSignIn(
            settings.github_web_url, self._connections, client_id, client_secret, public + CALLBACK_PATH
        )
        key = derive_key(client_secret, "consent")
        self.consent = Consent(self._store, self._vault, self._github, public + MCP_PATH, key)
        provider = Provider(self._store, self._vault, public, redirect_hosts(settings.handoff_redirect_hosts))
        self.application = self._application(engine, public, provider)

    def _application(self, engine: sa.Engine, public: str, provider: Provider) -> WSGIApplication:
        registration = ClientRegistrationOptions(enabled=True, valid_scopes=[OFFLINE_ACCESS])
        auth = {
            "issuer_url": public,
            "resource_server_url": public + MCP_PATH,
            "validate_token_resource": True,
            "client_registration_options": registration,
            "revocation_options": RevocationOptions(enabled=True),
        }
        options = {"auth": AuthSettings.model_validate(auth), "auth_server_provider": provider}
        server = chat_server(self._person, engine, **options, subscriptions=False, log_level=None)
        app = server.streamable_http_app(
            streamable_http_path=MCP_PATH,
            stateless_http=True,
            json_response=True,
            # A proxy may replace the Host. DNS rebinding gains nothing, since no browser sends a token by itself.
            transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        )
        registration.valid_scopes = None  # The scope is advertised by now, and a client may register with any other.
        app.add_exception_handler(Exception, _failed)
        bridge = ASGIMiddleware(cast(Any, app))
        started = threading.Event()

        async def run_sessions() -> None:
            """An ASGI server would do this for the application's lifespan. The bridge does not."""
            async with server.session_manager.run():
                started.set()
                await asyncio.Future()

        self._sessions = asyncio.run_coroutine_threadsafe(run_sessions(), bridge.loop)
        started.wait(30)
        return cast(WSGIApplication, bridge)

    def _person(self) -> Person:
        """Whose call this thread is working on."""
        sign_in = cast(Access, get_access_token()).sign_in
        token = PersonsToken(sign_in, self._store, self._vault, self._github)
        return Person(sign_in.person, sign_in.login, Api(self._connections, token))


def _failed(request: Request, error: Exception) -> JSONResponse:
    """Never a 401, on which a client would throw its tokens away."""
    log.error("chat request failed", path=request.url.path, exc_info=error)
    reason = "Handoff could not answer, and its log says why. Try again."
    return JSONResponse({"error": "temporarily_unavailable", "error_description": reason}, 503)
