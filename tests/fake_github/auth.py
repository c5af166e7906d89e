"""Who is calling: the App by its JWT, an installation or a person by a token."""

import functools
import secrets
import time
from dataclasses import dataclass

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from .clock import seconds
from .routing import ApiError

TOKEN_SECONDS = 3600
MAX_JWT_SECONDS = 600
WORKFLOW_LOGIN = "github-actions[bot]"
WORKFLOW_PERMISSIONS = dict.fromkeys(("contents", "checks", "actions"), "read") | dict.fromkeys(
    ("pull_requests", "issues", "statuses"), "write"
)


@dataclass(frozen=True)
class Caller:
    kind: str  # "anonymous", "app", "installation" or "user"
    login: str | None = None
    installation: int | None = None
    expires: float = float("inf")
    permissions: dict | None = None  # an installation's, when the token was made
    through_app: bool = False  # a person who signed in through the App
    workflow_of: int | None = None  # the repository's id, for a workflow's token


ANONYMOUS = Caller("anonymous")


@functools.cache
def app_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def app_key_pem():
    """PKCS#1, as GitHub hands it out."""
    form = serialization.PrivateFormat.TraditionalOpenSSL
    return app_key().private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption()).decode()


class Auth:
    def __init__(self, gh):
        self.gh = gh
        self._tokens = {}

    def installation_token(self, installation, permissions=None):
        token = f"ghs_{self.gh.app_id}_{secrets.token_urlsafe(380)}"
        expires = time.time() + TOKEN_SECONDS
        permissions = permissions or self.gh.permissions_of(self.gh.installations[installation])
        self._tokens[token] = Caller("installation", self.gh.bot_login, installation, expires, permissions)
        return token

    def workflow_token(self, repo, permissions):
        token = f"ghs_{secrets.token_hex(18)}"
        self._tokens[token] = Caller("installation", WORKFLOW_LOGIN, permissions=permissions, workflow_of=repo.id)
        return token

    def user_token(self, login):
        token = f"ghp_{secrets.token_hex(18)}"
        self._tokens[token] = Caller("user", login)
        return token

    def app_user_token(self, login, lifetime=float("inf")):
        """Its rights are those that the person, the App and the installation all have."""
        token = f"ghu_{secrets.token_hex(18)}"
        self._tokens[token] = Caller("user", login, expires=seconds() + lifetime, through_app=True)
        return token

    def end(self, token):
        self._tokens.pop(token, None)

    def end_app_user_tokens(self, login):
        for token, caller in list(self._tokens.items()):
            if caller.through_app and caller.login == login:
                self.end(token)

    def revoke(self, installation=None):
        """Ends the tokens of one installation, or of all. People keep theirs."""
        for token, caller in list(self._tokens.items()):
            if caller.kind == "installation" and installation in (caller.installation, None):
                del self._tokens[token]

    def identify(self, authorization):
        if not authorization:
            return ANONYMOUS
        scheme, _, credential = authorization.partition(" ")
        caller = self._tokens.get(credential)
        now = seconds() if caller and caller.through_app else time.time()
        if scheme.lower() in ("bearer", "token") and caller and now < caller.expires:
            return caller
        if scheme.lower() == "bearer" and credential.count(".") == 2:
            self._verify(credential)
            return Caller("app")
        raise ApiError(401, "Bad credentials")

    def _verify(self, token):
        try:
            claims = jwt.decode(token, app_key().public_key(), ["RS256"], options={"require": ["iss", "iat", "exp"]})
        except jwt.InvalidTokenError as error:
            raise ApiError(401, f"A JSON web token could not be decoded: {error}") from error
        if str(claims["iss"]) not in (str(self.gh.app_id), self.gh.client_id):
            raise ApiError(401, "'Issuer' claim ('iss') must be the App's ID or client ID")
        if claims["exp"] > time.time() + MAX_JWT_SECONDS:
            raise ApiError(401, "'Expiration time' claim ('exp') is too far in the future")
