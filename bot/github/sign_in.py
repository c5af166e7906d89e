"""Signing a person in through the App: GitHub's side of OAuth."""

import base64
import hashlib
import json
from dataclasses import dataclass, field
from urllib.parse import urlencode

from bot import clock
from bot.github.api import Api, Connections, FixedToken
from bot.github.errors import GitHubError, known_shape
from bot.language import N_


class SignInEndedError(GitHubError):
    """Only a new sign-in helps."""

    def __init__(self) -> None:
        super().__init__(N_("GitHub has ended this sign-in; call again, and the chat will ask for a new one"), 401)


@dataclass(frozen=True)
class UserTokens:
    """The last two are None if the App's owner has turned expiry off."""

    access: str = field(repr=False)
    refresh: str | None = field(repr=False)
    expires_at: float | None


@dataclass(frozen=True)
class Visitor:
    id: int
    login: str
    reaches_the_app: bool  # whether they can reach any repository that it is installed on


class GitHubSignIn:
    def __init__(self, web_url: str, api: Connections, client_id: str, client_secret: str, callback: str) -> None:
        self._site = Connections(web_url)
        self._api = api
        self._client_id = client_id
        self._client_secret = client_secret
        self._callback = callback

    def page(self, state: str, verifier: str) -> str:
        """Where the browser goes to authorize the App."""
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
        query = {"client_id": self._client_id, "redirect_uri": self._callback, "state": state}
        query |= {"code_challenge": challenge, "code_challenge_method": "S256"}
        return f"{self._site.base_url}/login/oauth/authorize?{urlencode(query)}"

    def redeem(self, code: str, verifier: str) -> UserTokens:
        return self._tokens(code=code, code_verifier=verifier, redirect_uri=self._callback)

    def refresh(self, tokens: UserTokens) -> UserTokens:
        """This ends both old tokens."""
        if not tokens.refresh:
            raise SignInEndedError
        return self._tokens(grant_type="refresh_token", refresh_token=tokens.refresh)

    def visitor(self, tokens: UserTokens) -> Visitor:
        api = Api(self._api, FixedToken(tokens.access, "visitor"))
        user, installations = api.get("/user"), api.get("/user/installations", per_page=1)
        with known_shape():
            return Visitor(int(user["id"]), user["login"], installations["total_count"] > 0)

    def _tokens(self, **grant: str) -> UserTokens:
        body = {"client_id": self._client_id, "client_secret": self._client_secret, **grant}
        response = self._site.send("POST", "/login/oauth/access_token", {"Accept": "application/json"}, body)
        if response.status != 200:
            raise GitHubError(N_("GitHub answered {status}: {message}"), response.status)
        with known_shape():
            answer = json.loads(response.text)
            match answer.get("error"):  # GitHub sends these with 200.
                case None:
                    expires_at = clock.now() + int(answer["expires_in"]) if answer.get("expires_in") else None
                    return UserTokens(answer["access_token"], answer.get("refresh_token"), expires_at)
                case "bad_refresh_token":
                    raise SignInEndedError
                case "incorrect_client_credentials":
                    raise GitHubError(N_("GitHub refused the server's GITHUB_CLIENT_ID or GITHUB_CLIENT_SECRET"))
                case error:
                    raise GitHubError(
                        N_("GitHub refused the sign-in: {message}"), 200, answer.get("error_description", error)
                    )
