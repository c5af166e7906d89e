"""Opening and migrating the database."""

import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from bot.server.settings import Settings, StartupError

_MIGRATION_LOCK = 0x68616E646F6666  # "handoff"


def open_engine(url: str) -> sa.Engine:
    if url.startswith("sqlite"):
        engine = sa.create_engine(url, pool_size=10, max_overflow=30, hide_parameters=True)
        sa.event.listen(engine, "connect", _tune_sqlite)
        return engine
    # GitHub waits ten seconds for an answer, so a database that has gone silent must fail sooner than that.
    timeouts = {"connect_timeout": 5, "tcp_user_timeout": 8000}
    return sa.create_engine(
        url,
        pool_size=5,
        max_overflow=10,
        pool_timeout=8,
        pool_pre_ping=True,
        hide_parameters=True,
        connect_args=timeouts,
    )


def migrate(settings: Settings) -> None:
    """Brings our tables and the queue's up to date. Processes that start together take turns."""
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError
    from dbos import DBOS

    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    setting = "DATABASE_URL" if settings.database_url else "HANDOFF_DATA_DIR"
    try:
        with _opened(settings) as engine, _migration_lock(engine):
            with engine.begin() as connection:
                if engine.dialect.name == "sqlite":
                    connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver would run DDL outside a transaction
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
            DBOS.migrate(settings.database)
    except OSError as error:
        raise StartupError(f"{setting} cannot be written ({error.strerror}): {error.filename}.") from None
    except CommandError:
        raise StartupError("The database was written by a newer Handoff. Upgrade Handoff.") from None
    except sa.exc.DBAPIError as error:
        reason = str(error.orig).partition("\n")[0]
        raise StartupError(f"The database cannot be opened ({reason}). Check {setting}.") from None
    except (sa.exc.ArgumentError, ValueError):
        raise StartupError(
            "DATABASE_URL is not valid: it must look like postgresql://user:password@host/database."
        ) from None


def missing_file(settings: Settings) -> Path | None:
    """Where the SQLite database would be, if it has not been made yet."""
    path = Path(settings.database.removeprefix("sqlite:///"))
    return path if settings.database.startswith("sqlite") and not path.exists() else None


@contextmanager
def existing_database(settings: Settings, *, create: bool = False) -> Iterator[sa.Engine]:
    """For the operator's commands. An empty answer from a new database would hide a wrong setting."""
    if not create and (path := missing_file(settings)):
        raise StartupError(f"There is no database at {path}. Use the server's HANDOFF_DATA_DIR or DATABASE_URL.")
    migrate(settings)
    with _opened(settings) as engine:
        yield engine


@contextmanager
def _opened(settings: Settings) -> Iterator[sa.Engine]:
    engine = open_engine(settings.database)
    try:
        yield engine
    finally:
        engine.dispose()


@contextmanager
def _migration_lock(engine: sa.Engine) -> Iterator[None]:
    if engine.dialect.name == "sqlite":
        from filelock import FileLock

        Path(engine.url.database or "").parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(f"{engine.url.database}.lock"):
            yield
        return
    # Polled, outside a transaction: the queue builds indexes concurrently, which waits for every open one.
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        while not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(_MIGRATION_LOCK))):
            time.sleep(0.2)
        yield  # the lock ends with the connection, when the engine is disposed of


def insert(connection: sa.Connection | sa.Engine, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that offers ON CONFLICT."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def upsert(connection: sa.Connection, table: sa.Table, values: Mapping[str, Any]) -> None:
    statement = insert(connection, table).values(values)
    connection.execute(statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=dict(values)))


def _tune_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = "IMMEDIATE"  # a transaction takes the write lock at its first write
    for pragma in ("busy_timeout=8000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
