"""A person's GitHub tokens: encrypted in the database, and refreshed by one caller at a time."""

import base64
import json
import time
from dataclasses import asdict

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from bot import clock
from bot.github.api import TIMEOUT_SECONDS
from bot.github.errors import GitHubError
from bot.github.sign_in import GitHubSignIn, SignInEndedError, UserTokens
from bot.language import N_
from bot.server.store.sign_ins import SignIn, SignIns

FORMAT_VERSION = 1
_EARLY_SECONDS = 300
_TURN_SECONDS = 2 * TIMEOUT_SECONDS + 5  # to connect and to read. After that, the one who is refreshing has died.


def derive_key(client_secret: str, purpose: str) -> bytes:
    return HKDF(SHA256(), 32, salt=None, info=f"handoff {purpose}".encode()).derive(client_secret.encode())


class Vault:
    def __init__(self, client_secret: str) -> None:
        self._cipher = Fernet(base64.urlsafe_b64encode(derive_key(client_secret, "GitHub tokens")))

    def seal(self, tokens: UserTokens) -> str:
        return self._cipher.encrypt(json.dumps({"version": FORMAT_VERSION, **asdict(tokens)}).encode()).decode()

    def open(self, sign_in: SignIn) -> UserTokens | None:
        """None if the client secret has changed since."""
        try:
            stored = json.loads(self._cipher.decrypt(sign_in.github_tokens))
        except InvalidToken:
            return None
        return UserTokens(stored["access"], stored["refresh"], stored["expires_at"])


class PersonsToken:
    """The credential for one call's requests to GitHub. When GitHub will not renew it, the sign-in ends."""

    def __init__(self, sign_in: SignIn, store: SignIns, vault: Vault, github: GitHubSignIn) -> None:
        self.name = sign_in.id
        self._store = store
        self._vault = vault
        self._github = github
        self._tokens = self._opened(sign_in)

    def token(self) -> str:
        tokens = self._tokens
        if tokens.expires_at and clock.now() > tokens.expires_at - _EARLY_SECONDS:
            self.renew(tokens.access)
        return self._tokens.access

    def renew(self, refused: str) -> bool:
        """A refresh token works once, so one caller uses it, and the others wait for what it stores."""
        patience = time.monotonic() + _TURN_SECONDS
        while sign_in := self._store.get(self.name):
            if (stored := self._opened(sign_in)).access != refused:
                self._tokens = stored
                return True
            if sign_in.renewing_until <= clock.now() and self._store.take_turn_to_renew(sign_in, _TURN_SECONDS):
                self._refresh(stored)
                return True
            if time.monotonic() > patience:
                raise GitHubError(N_("GitHub is slow to renew the sign-in; try again"))
            time.sleep(0.05)
        raise SignInEndedError

    def _refresh(self, old: UserTokens) -> None:
        sealed = None
        try:
            self._tokens = new = self._github.refresh(old)
            sealed = self._vault.seal(new)
        except SignInEndedError:
            self._store.end(self.name)
            raise
        finally:
            self._store.end_turn(self.name, sealed)

    def _opened(self, sign_in: SignIn) -> UserTokens:
        if tokens := self._vault.open(sign_in):
            return tokens
        raise SignInEndedError
