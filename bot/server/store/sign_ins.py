"""Who has signed in from a chat, and with which client. Whatever a client or a browser holds is stored as a digest."""

import hashlib
import secrets
from dataclasses import dataclass, field
from typing import Any, Literal

import sqlalchemy as sa

from bot import clock
from bot.server.store.tables import clients, sign_in_requests, sign_ins, tokens

Kind = Literal["code", "access", "refresh"]
_DAY = 86_400
TOKEN_SECONDS: dict[Kind, int] = {"code": 300, "access": 3600, "refresh": 90 * _DAY}
GRACE_SECONDS = 60  # A used refresh token works this much longer, for a lost reply and for calls made side by side.
REQUEST_SECONDS = 1800
UNUSED_CLIENT_SECONDS, USED_CLIENT_SECONDS = _DAY, 730 * _DAY
MOST_UNUSED = 1000  # of clients, and of requests. Anyone can make those, so the oldest give way.


@dataclass(frozen=True)
class SignIn:
    id: str
    person: int
    login: str
    resource: str
    request: dict[str, Any]
    github_tokens: str = field(repr=False)
    renewing_until: float = 0


class SignIns:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine

    def add_client(self, client_id: str, registration: dict[str, Any]) -> None:
        row = {"digest": digest(client_id), "registration": registration, "used": False}
        self._add_unused(clients, row, UNUSED_CLIENT_SECONDS, ~clients.c.used)

    def client(self, client_id: str) -> dict[str, Any] | None:
        row = self._first(clients.select().where(*_live(clients, client_id)))
        return row.registration if row else None

    def add_request(self, request: dict[str, Any]) -> str:
        """Returns its id."""
        request_id = secrets.token_urlsafe()
        self._add_unused(sign_in_requests, {"digest": digest(request_id), "request": request}, REQUEST_SECONDS)
        return request_id

    def request(self, request_id: str) -> dict[str, Any] | None:
        row = self._first(sign_in_requests.select().where(*_live(sign_in_requests, request_id)))
        return row.request if row else None

    def agree(self, request_id: str, cookie: str) -> None:
        self._change(sign_in_requests.update().filter_by(digest=digest(request_id)).values(browser=digest(cookie)))

    def take_request(self, request_id: str, cookie: str) -> bool:
        """True once, and only for the browser that agreed to it."""
        return self._change(sign_in_requests.delete().filter_by(digest=digest(request_id), browser=digest(cookie)))

    def begin(self, sign_in: SignIn) -> str:
        """Returns the code that the client trades for its first tokens."""
        with self._engine.begin() as connection:
            connection.execute(sign_ins.insert(), vars(sign_in))
            return _issue(connection, sign_in.id, "code")

    def holding(self, token: str, kind: Kind) -> SignIn | None:
        held = sa.select(tokens.c.sign_in).where(*_live(tokens, token), tokens.c.kind == kind)
        row = self._first(sign_ins.select().where(sign_ins.c.id == held.scalar_subquery()))
        return SignIn(*row) if row else None

    def trade(self, token: str, kind: Kind, client_id: str) -> tuple[str, str] | None:
        """Spends a code or a refresh token on a new access and refresh token. None if it was spent meanwhile."""
        now = clock.now()
        grace = sa.case((tokens.c.expires_at > now + GRACE_SECONDS, now + GRACE_SECONDS), else_=tokens.c.expires_at)
        spend = tokens.delete() if kind == "code" else tokens.update().values(expires_at=grace)
        with self._engine.begin() as connection:
            if not (sign_in := connection.scalar(spend.where(*_live(tokens, token)).returning(tokens.c.sign_in))):
                return None
            used = clients.update().filter_by(digest=digest(client_id))
            connection.execute(used.values(used=True, expires_at=now + USED_CLIENT_SECONDS))
            return _issue(connection, sign_in, "access"), _issue(connection, sign_in, "refresh")

    def get(self, sign_in_id: str) -> SignIn | None:
        row = self._first(sign_ins.select().filter_by(id=sign_in_id))
        return SignIn(*row) if row else None

    def take_turn_to_renew(self, seen: SignIn, seconds: float) -> bool:
        """True for one caller in all processes, if GitHub's tokens are still those that it has seen."""
        now, own = clock.now(), sign_ins.update().filter_by(id=seen.id, github_tokens=seen.github_tokens)
        return self._change(own.where(sign_ins.c.renewing_until <= now).values(renewing_until=now + seconds))

    def end_turn(self, sign_in_id: str, github_tokens: str | None) -> None:
        renewed = {"github_tokens": github_tokens} if github_tokens else {}
        self._change(sign_ins.update().filter_by(id=sign_in_id).values(renewing_until=0, **renewed))

    def end(self, sign_in_id: str) -> None:
        self._change(sign_ins.delete().filter_by(id=sign_in_id))

    def end_all_of(self, person: int) -> None:
        self._change(sign_ins.delete().filter_by(person=person))

    def _add_unused(
        self, table: sa.Table, row: dict[str, Any], seconds: float, *unused: sa.ColumnElement[bool]
    ) -> None:
        surplus = sa.select(table.c.digest).where(*unused).order_by(table.c.expires_at.desc()).offset(MOST_UNUSED)
        with self._engine.begin() as connection:
            connection.execute(table.insert(), row | {"expires_at": clock.now() + seconds})
            connection.execute(table.delete().where(table.c.digest.in_(surplus)))

    def _first(self, query: sa.Executable) -> Any:
        with self._engine.connect() as connection:
            return connection.execute(query).first()

    def _change(self, statement: sa.Update | sa.Delete) -> bool:
        with self._engine.begin() as connection:
            return connection.execute(statement).rowcount > 0


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _live(table: sa.Table, secret: str) -> tuple[sa.ColumnElement[bool], ...]:
    return table.c.digest == digest(secret), table.c.expires_at > clock.now()


def _issue(connection: sa.Connection, sign_in_id: str, kind: Kind) -> str:
    token, expires_at = secrets.token_urlsafe(), clock.now() + TOKEN_SECONDS[kind]
    connection.execute(
        tokens.insert().values(digest=digest(token), kind=kind, sign_in=sign_in_id, expires_at=expires_at)
    )
    return token
