"""One person's cycle in one repository, as a row of the database, beside the copies of those that ended."""

import json
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import sqlalchemy as sa
from pydantic import TypeAdapter

from bot import clock
from bot.core.refusal import RefusalError
from bot.cycle.model import Cycle
from bot.language import tr
from bot.server.store.database import insert, upsert
from bot.server.store.pruning import COPY_DAYS
from bot.server.store.tables import cycles

FORMAT_VERSION = 1
HOLD_SECONDS = 15  # A lock that is not renewed for so long is free: its holder has died.
RENEW_SECONDS = 3.0
WAIT_SECONDS = 20
_OPEN = ""  # the name of the row that holds the open cycle and the lock
_CYCLE = TypeAdapter(Cycle)


class CycleRows:
    def __init__(self, engine: sa.Engine, person: int, repository: int) -> None:
        self._engine = engine
        self._key = {"person": person, "repository": repository}
        self._holder = secrets.token_hex(8)
        self._ours = (cycles.c.person == person) & (cycles.c.repository == repository)
        self._held = cycles.update().where(self._ours, cycles.c.name == _OPEN, cycles.c.holder == self._holder)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The lock is a mark in the row, so no connection or transaction stays open while GitHub is called."""
        deadline = clock.now() + WAIT_SECONDS
        while not self._take():
            if clock.now() > deadline:
                raise _busy()
            clock.sleep(0.2)
        done = threading.Event()
        threading.Thread(target=self._renew, args=(done,), daemon=True).start()
        try:
            yield
        finally:
            done.set()
            # A failure here must not hide what the step did. The lock then runs out by itself.
            with suppress(RefusalError), self._transaction() as connection:
                connection.execute(self._held.values(holder=None))

    def load(self) -> Cycle | None:
        return self.copy(_OPEN)

    def save(self, cycle: Cycle) -> None:
        with self._transaction() as connection:
            self._put(connection, _as_json(cycle))

    def end(self, cycle: Cycle, outcome: str) -> str:
        name, content = f"cycles/{cycle.id}-{outcome}", _as_json(replace(cycle, documents=()))
        with self._transaction() as connection:
            self._put(connection, None)
            upsert(connection, cycles, {**self._key, "name": name, "content": content, "ended_at": clock.now()})
        return name

    def about(self, copy: str) -> str:
        return tr(
            "A copy of its work is kept on the server for {days} days. To see it: handoff cycle read --record {copy}",
            days=COPY_DAYS,
            copy=copy,
        )

    def copies(self) -> list[str]:
        ended = sa.select(cycles.c.name).where(self._ours, cycles.c.name != _OPEN).order_by(cycles.c.ended_at.desc())
        with self._transaction() as connection:
            return list(connection.scalars(ended))

    def copy(self, name: str) -> Cycle | None:
        with self._transaction() as connection:
            text = connection.scalar(sa.select(cycles.c.content).where(self._ours, cycles.c.name == name))
        return None if text is None else _from_json(text)

    def _take(self) -> bool:
        now = clock.now()
        mark = {"holder": self._holder, "held_until": now + HOLD_SECONDS}
        free = cycles.c.holder.is_(None) | (cycles.c.held_until < now)
        statement = insert(self._engine, cycles).values(**self._key, name=_OPEN, **mark)
        taking = statement.on_conflict_do_update(index_elements=list(cycles.primary_key), set_=mark, where=free)
        with self._transaction() as connection:
            return connection.scalar(taking.returning(cycles.c.holder)) is not None

    def _renew(self, done: threading.Event) -> None:
        while not done.wait(RENEW_SECONDS):
            with suppress(RefusalError), self._transaction() as connection:
                connection.execute(self._held.values(held_until=clock.now() + HOLD_SECONDS))

    def _put(self, connection: sa.Connection, content: str | None) -> None:
        """Refuses if the lock has passed to another call, as when this process was paused and taken for dead."""
        if not connection.execute(self._held.values(content=content)).rowcount:
            raise _busy()

    @contextmanager
    def _transaction(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except (sa.exc.OperationalError, sa.exc.TimeoutError):
            cause = tr("The server's database did not answer.")
            raise RefusalError("UNVERIFIED", cause, tr("Run this again."), mutation="UNKNOWN") from None


def _busy() -> RefusalError:
    cause = tr("Another call is working on this cycle.")
    return RefusalError("BLOCKED_COLLISION", cause, tr("Wait a little, then run handoff cycle status."))


def _as_json(cycle: Cycle) -> str:
    return json.dumps({"version": FORMAT_VERSION, **_CYCLE.dump_python(cycle)})


def _from_json(text: str) -> Cycle:
    try:
        content = json.loads(text)
        if content.pop("version") <= FORMAT_VERSION:
            return _CYCLE.validate_python(content)
    except (ValueError, KeyError, TypeError, AttributeError):
        cause = tr("This cycle's row in the server's database is damaged. It was left as it is.")
        advice = tr("Ask whoever runs the server to repair or delete it, in the table `cycles`.")
        raise RefusalError("ERROR", cause, advice) from None
    raise RefusalError("ERROR", tr("This cycle was saved by a newer Handoff."), tr("Upgrade Handoff."))
