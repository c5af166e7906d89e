"""A sign-in's way through the browser: our consent page, then GitHub's, then back to the client.

Every client shares the one App, and GitHub asks a person only the first time. So our page must come first, and the
browser that agreed on it must be the one that comes back from GitHub. A cookie shows that.
"""

import hmac
import secrets
from dataclasses import dataclass

import structlog
from mcp.server.auth.provider import construct_redirect_uri

from bot.github.errors import GitHubError
from bot.github.sign_in import GitHubSignIn
from bot.language import tr
from bot.server.chats.clients import is_loopback
from bot.server.chats.github_tokens import Vault
from bot.server.chats.provider import Request
from bot.server.store.sign_ins import SignIn, SignIns

log = structlog.get_logger()
_NAME_CHARACTERS = 60


@dataclass(frozen=True)
class Question:
    """What the consent page shows."""

    client: str
    host: str
    is_local: bool
    proof: str  # that the answer comes from the page that this browser was shown


@dataclass(frozen=True)
class Refusal:
    status: int
    reason: str
    way_back: str | None = None  # an address that tells the client


class Consent:
    def __init__(self, store: SignIns, vault: Vault, github: GitHubSignIn, resource: str, key: bytes) -> None:
        self._store = store
        self._vault = vault
        self._github = github
        self._resource = resource
        self._key = key

    def ask(self, request_id: str, cookie: str) -> Question | Refusal:
        if not (request := self._request(request_id)):
            return _expired()
        name = "".join(filter(str.isprintable, " ".join(request.client_name.split())))[:_NAME_CHARACTERS]
        uri = request.redirect_uri
        return Question(name, uri.host or "", is_loopback(uri), self._signed("proof", request_id, cookie))

    def answer(self, request_id: str, cookie: str, proof: str, *, agrees: bool) -> str | Refusal:
        """Returns where the browser goes next."""
        if not (request := self._request(request_id)):
            return _expired()
        if not (cookie and hmac.compare_digest(proof.encode(), self._signed("proof", request_id, cookie).encode())):
            return _another_browser()
        if not agrees:
            return _back(request, error="access_denied")
        self._store.agree(request_id, cookie)
        return self._github.page(request_id, self._signed("verifier", request_id, cookie))

    def finish(self, request_id: str, cookie: str, code: str, error: str) -> str | Refusal:
        """Takes GitHub's answer, and returns where the browser goes next."""
        if not (request := self._request(request_id)):
            return _expired()
        if not self._store.take_request(request_id, cookie):
            return _another_browser()
        if error == "access_denied":
            return _back(request, error=error)
        try:
            tokens = self._github.redeem(code, self._signed("verifier", request_id, cookie))
            visitor = self._github.visitor(tokens)
        except GitHubError as failure:
            log.warning("sign-in failed", error=str(failure))
            reason = tr(
                "{error}. Connect again from the chat, or tell whoever runs this server.",
                error=str(failure).rstrip("."),
            )
            return Refusal(502, reason, _back(request, error="server_error"))
        if not visitor.reaches_the_app:
            reason = tr(
                "The GitHub account {login} can reach no repository that this Handoff is installed on. "
                "Ask for access, or switch accounts on GitHub. Then connect again from the chat.",
                login=visitor.login,
            )
            return Refusal(403, reason, _back(request, error="access_denied"))
        asked, sealed = request.model_dump(mode="json"), self._vault.seal(tokens)
        sign_in = SignIn(secrets.token_hex(16), visitor.id, visitor.login, self._resource, asked, sealed)
        log.info("signed in", login=visitor.login, returns_to=request.redirect_uri.host)
        return _back(request, code=self._store.begin(sign_in))

    def _request(self, request_id: str) -> Request | None:
        stored = self._store.request(request_id)
        return Request.model_validate(stored) if stored else None

    def _signed(self, *parts: str) -> str:
        return hmac.new(self._key, "\n".join(parts).encode(), "sha256").hexdigest()


def _back(request: Request, **answer: str) -> str:
    return construct_redirect_uri(str(request.redirect_uri), state=request.state, **answer)


def _expired() -> Refusal:
    return Refusal(400, tr("This sign-in has expired or is already finished. If need be, connect again from the chat."))


def _another_browser() -> Refusal:
    reason = tr(
        "This sign-in began in another browser, or this one keeps no cookies. "
        "Connect again from the chat, and stay in one browser."
    )
    return Refusal(403, reason)
