"""Whether the database can do its work. One that is full, damaged or locked can still answer a simple query."""

import secrets
import sqlite3
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor

import sqlalchemy as sa

from bot.server.store.tables import inbox, metadata

_FRESH_SECONDS = 1  # how long an answer is reused, since anyone can ask for one
_PATIENCE_SECONDS = 3
_ROOM_BYTES = 2**17  # more than storing a webhook takes
_SQLITE_FAULTS = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_POSTGRESQL_FAULTS = ("53", "58", "XX")  # the error classes for a lack of resources, failed I/O and damage


def find_problem(engine: sa.Engine, *, thorough: bool) -> str | None:
    """Reads from every table and tries a write. A `thorough` check reads everything, and writes more."""
    sqlite = engine.dialect.name == "sqlite"
    try:
        with engine.begin() as connection:
            if not sqlite:
                connection.exec_driver_sql("SET LOCAL lock_timeout = '8s'")
            elif thorough and connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                return "database disk image is malformed"
            for table in metadata.tables.values():
                query = sa.select(sa.func.count()) if thorough else sa.select(sa.literal_column("*")).limit(1)
                connection.execute(query.select_from(table)).all()
            _try_writing(connection, _ROOM_BYTES if thorough else 0)
    except sa.exc.SQLAlchemyError as error:
        return str(getattr(error, "orig", error)).partition("\n")[0]
    return None


def _try_writing(connection: sa.Connection, size: int) -> None:
    """Adds a row to the inbox and deletes it again. Its text is random, so that it cannot be compressed."""
    numbers = ("priority", "installation", "repository", "number", "attempts", "stored_at", "due_at", "done_at")
    row = dict.fromkeys(numbers, 0) | {"key": "", "reason": "", "queued": False, "sha": secrets.token_hex(size // 2)}
    seq = connection.scalar(inbox.insert().returning(inbox.c.seq), row)
    connection.execute(inbox.delete().filter_by(seq=seq))


class Health:
    """Checks a running server's database, in a thread of its own so that no request hangs with it.

    At start, and once a query has met a full disk or damage, the check is thorough until it passes.
    """

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._checker = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self._check: Future[str | None] | None = None
        self._began = 0.0
        self._in_doubt = True
        sa.event.listen(engine, "handle_error", self._note)

    def is_good(self) -> bool:
        with self._lock:
            if not self._check or (self._check.done() and time.monotonic() > self._began + _FRESH_SECONDS):
                self._check, self._began = self._checker.submit(self._find_problem), time.monotonic()
            check, deadline = self._check, self._began + _PATIENCE_SECONDS
        try:
            return check.result(max(0, deadline - time.monotonic())) is None
        except TimeoutError:
            return False

    def _find_problem(self) -> str | None:
        thorough, self._in_doubt = self._in_doubt, False
        if (problem := find_problem(self._engine, thorough=thorough)) and thorough:
            self._in_doubt = True
        return problem

    def _note(self, context: sa.engine.ExceptionContext) -> None:
        error = context.original_exception
        code, state = getattr(error, "sqlite_errorcode", 0), getattr(error, "sqlstate", None) or ""
        if code & 0xFF in _SQLITE_FAULTS or state.startswith(_POSTGRESQL_FAULTS):
            self._in_doubt = True
