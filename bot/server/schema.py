"""Bringing the database's tables up to date, at the start of any process that uses it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from bot.language import tr
from bot.server import store
from bot.server.queue import dispatch
from bot.server.settings import Settings, StartupError
from bot.server.store.database import open_engine

_MIGRATION_LOCK = 0x68616E646F6666  # "handoff"


def migrate(settings: Settings) -> None:
    """Brings our tables and the queue's up to date. Processes that start together take turns."""
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config()
    config.set_main_option("script_location", str(Path(store.__file__).with_name("migrations")).replace("%", "%%"))
    setting = "DATABASE_URL" if settings.database_url else "HANDOFF_DATA_DIR"
    try:
        with _opened(settings) as engine, _migration_lock(engine):
            with engine.begin() as connection:
                if engine.dialect.name == "sqlite":
                    connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver would run DDL outside a transaction
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
            dispatch.migrate(settings.database)
    except OSError as error:
        raise StartupError(
            tr(
                "{setting} cannot be written ({reason}): {path}.",
                setting=setting,
                reason=error.strerror,
                path=error.filename,
            )
        ) from None
    except CommandError:
        raise StartupError(tr("The database was written by a newer Handoff. Upgrade Handoff.")) from None
    except sa.exc.DBAPIError as error:
        reason = str(error.orig).partition("\n")[0]
        raise StartupError(
            tr("The database cannot be opened ({reason}). Check {setting}.", reason=reason, setting=setting)
        ) from None
    except (sa.exc.ArgumentError, ValueError):
        raise StartupError(
            tr("DATABASE_URL is not valid: it must look like postgresql://user:password@host/database.")
        ) from None


def missing_file(settings: Settings) -> Path | None:
    """Where the SQLite database would be, if it has not been made yet."""
    path = Path(settings.database.removeprefix("sqlite:///"))
    return path if settings.database.startswith("sqlite") and not path.exists() else None


@contextmanager
def existing_database(settings: Settings, *, create: bool = False) -> Iterator[sa.Engine]:
    """Opens the server's database. A missing one is refused, since a new, empty one would hide a wrong setting."""
    if not create and (path := missing_file(settings)):
        raise StartupError(
            tr("There is no database at {path}. Use the server's HANDOFF_DATA_DIR or DATABASE_URL.", path=path)
        )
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
    # The lock is polled outside a transaction. DBOS builds its indexes concurrently, which waits for every open
    # transaction, so a process that waited for the lock inside one would deadlock with it.
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        while not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(_MIGRATION_LOCK))):
            time.sleep(0.2)
        yield  # the lock ends with the connection, when the engine is disposed of
