"""Open a database, with its tables up to date."""

import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path
from typing import Any

import orjson
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import URL, Connection, event, inspect
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError, SQLAlchemyError
from sqlmodel import Session, SQLModel, create_engine

from db.errors import DataError

SECONDS_TO_WAIT_FOR_A_WRITER = 60


class _OpenTransaction(threading.local):
    connection: Connection | None = None
    scrubs = False


class Database:
    """SQLite or PostgreSQL. A `with` block is one transaction, and those inside it join it."""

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
        self._open = _OpenTransaction()
        self._is_sqlite = self._engine.dialect.name == "sqlite"
        if self._is_sqlite:
            event.listen(self._engine, "connect", _configure_sqlite)
        self._migrate()

    def __reduce__(self) -> tuple[type["Database"], tuple[URL]]:
        """Another process opens connections of its own."""
        return Database, (self._engine.url,)

    @classmethod
    def in_file(cls, path: Path) -> "Database":
        return cls(URL.create("sqlite", database=str(path)))

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """For bulk work, which is several times faster without ORM objects."""
        if self._open.connection is not None:
            yield self._open.connection
            return
        try:
            with self._engine.begin() as self._open.connection:
                yield self._open.connection
            if self._open.scrubs and self._is_sqlite:
                with self._engine.connect() as connection:
                    connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        except DatabaseError as error:
            raise DataError(f"The database failed: {_first_line(error)}") from error
        finally:
            self._open.connection, self._open.scrubs = None, False

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """All its reads see the same moment, whatever is written meanwhile."""
        with self.connection() as connection:
            connection.exec_driver_sql(
                "BEGIN" if self._is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield connection

    def scrub_after_commit(self) -> None:
        """Have SQLite empty its log, which would otherwise hold the deleted rows for a while."""
        self._open.scrubs = True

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

    def put(
        self,
        table: type[SQLModel],
        rows: Sequence[dict[str, Any]],
        key: Sequence[str] = (),
        keeping: Collection[str] = (),
    ) -> None:
        """Insert rows, or update those with their key, which by default is the primary one."""
        if not rows:
            return
        key = key or [column.name for column in inspect(table, raiseerr=True).primary_key]
        insert = self.upsert(table)
        changed = (name for name in rows[0] if name not in (*key, *keeping))
        changes = {name: insert.excluded[name] for name in changed}
        # PostgreSQL refuses a statement that changes one row twice.
        distinct = list(dict(zip(map(itemgetter(*key), rows), rows, strict=True)).values())
        with self.connection() as connection:
            connection.execute(
                insert.on_conflict_do_update(index_elements=key, set_=changes), distinct
            )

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
    # What a diner has had deleted must not linger in the file.
    connection.execute("PRAGMA secure_delete = ON")


def _first_line(error: SQLAlchemyError) -> str:
    return str(getattr(error, "orig", error)).partition("\n")[0]
