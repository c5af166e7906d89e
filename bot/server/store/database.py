"""Opening and migrating the database."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from bot.server.settings import Settings, StartupError


def open_engine(url: str) -> sa.Engine:
    engine = sa.create_engine(url, pool_size=10, max_overflow=30, hide_parameters=True)
    if engine.dialect.name == "sqlite":
        sa.event.listen(engine, "connect", _tune_sqlite)
    return engine


def migrate(settings: Settings) -> None:
    """Brings our tables and the queue's up to date. Processes that start together take turns."""
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError
    from dbos import DBOS
    from filelock import FileLock

    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    engine = open_engine(settings.database)
    try:
        settings.handoff_data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(settings.handoff_data_dir / "migration.lock"):
            with engine.begin() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver would run DDL outside a transaction
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
            DBOS.migrate(settings.database)
    except OSError as error:
        raise StartupError(f"HANDOFF_DATA_DIR cannot be written ({error.strerror}): {error.filename}.") from None
    except CommandError:
        raise StartupError("The database was written by a newer Handoff. Upgrade Handoff.") from None
    except sa.exc.DBAPIError as error:
        raise StartupError(f"The database in HANDOFF_DATA_DIR cannot be opened: {error.orig}.") from None
    finally:
        engine.dispose()


@contextmanager
def existing_database(settings: Settings) -> Iterator[sa.Engine]:
    """For commands that only read: an empty answer from a new database would hide a wrong setting."""
    if not (settings.handoff_data_dir / "handoff.sqlite").exists():
        raise StartupError(f"There is no database in {settings.handoff_data_dir}. Use the server's HANDOFF_DATA_DIR.")
    migrate(settings)
    engine = open_engine(settings.database)
    try:
        yield engine
    finally:
        engine.dispose()


def insert(connection: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that offers ON CONFLICT."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def upsert(connection: sa.Connection, table: sa.Table, values: Mapping[str, Any]) -> None:
    statement = insert(connection, table).values(values)
    connection.execute(statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=dict(values)))


def _tune_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = "IMMEDIATE"  # a transaction takes the write lock at its first write
    for pragma in ("busy_timeout=8000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
