"""Open a database, with its tables up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import URL, Connection, event
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError, SQLAlchemyError
from sqlmodel import Session, SQLModel, create_engine

from db.errors import DataError

SECONDS_TO_WAIT_FOR_A_WRITER = 60


class Database:
    """SQLite or PostgreSQL. Each `with` block is one transaction."""

    def __init__(self, url: str | URL) -> None:
        try:
            self._engine = create_engine(
                url,
                json_serializer=lambda value: orjson.dumps(value).decode(),
                json_deserializer=orjson.loads,
                # Parameters hold diners' needs, which must stay out of logged errors.
                hide_parameters=True,
            )
        except (ArgumentError, ImportError) as error:
            raise DataError(f"The database URL cannot be used: {error}") from error
        self._is_sqlite = self._engine.dialect.name == "sqlite"
        if self._is_sqlite:
            event.listen(self._engine, "connect", _configure_sqlite)
        self._migrate()

    @classmethod
    def in_file(cls, path: Path) -> "Database":
        return cls(URL.create("sqlite", database=str(path)))

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """For bulk work, which is several times faster without ORM objects."""
        try:
            with self._engine.begin() as connection:
                yield connection
        except DatabaseError as error:
            raise DataError(f"The database failed: {_first_line(error)}") from error

    @contextmanager
    def session(self) -> Iterator[Session]:
        with (
            self.connection() as connection,
            Session(connection, expire_on_commit=False) as session,
        ):
            yield session
            session.flush()

    def upsert(self, table: type[SQLModel]) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that takes an ON CONFLICT clause."""
        return sqlite.insert(table) if self._is_sqlite else postgresql.insert(table)

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "db:migrations")
        newest = ScriptDirectory.from_config(config).get_current_head()
        with self.connection() as connection:
            if MigrationContext.configure(connection).get_current_revision() == newest:
                return
            if self._is_sqlite:
                # The driver opens no transaction for DDL, so a crash would leave half the tables.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise DataError("The database belongs to a newer goodfork. Upgrade.") from error


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.execute(f"PRAGMA busy_timeout = {1000 * SECONDS_TO_WAIT_FOR_A_WRITER}")
    connection.execute("PRAGMA journal_mode = WAL")


def _first_line(error: SQLAlchemyError) -> str:
    return str(getattr(error, "orig", error)).partition("\n")[0]
