"""Open a database, with its tables up to date."""

import threading
import weakref
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any

import orjson
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Insert, event, inspect, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError
from sqlmodel import Session, SQLModel, create_engine

from db.errors import DataError

SECONDS_TO_WAIT_FOR_A_WRITER = 60
MIGRATION_LOCK = 0x600DF04C


class _OpenTransaction(threading.local):
    connection: Connection | None = None
    scrubs = writes = False


class Database:
    """SQLite or PostgreSQL. A `with` block is one transaction, and those inside it join it."""

    def __init__(self, url: str | URL) -> None:
        try:
            url = make_url(url)
            if url.drivername in ("postgres", "postgresql"):
                url = url.set(drivername="postgresql+psycopg")
            self._is_sqlite = url.get_backend_name() == "sqlite"
            if not self._is_sqlite and url.get_backend_name() != "postgresql":
                raise DataError("GOODFORK_DATABASE_URL must name SQLite or PostgreSQL.")
            self._engine = create_engine(
                url,
                # A server that has restarted leaves dead connections in the pool.
                pool_pre_ping=not self._is_sqlite,
                json_serializer=lambda value: orjson.dumps(value).decode(),
                json_deserializer=orjson.loads,
                # Parameters hold diners' needs, which must stay out of logged errors.
                hide_parameters=True,
            )
        except (ArgumentError, ImportError, ValueError) as error:
            # The library's message may repeat the URL, password and all.
            raise DataError(
                f"GOODFORK_DATABASE_URL cannot be used: {type(error).__name__}"
            ) from None
        self._open = _OpenTransaction()
        self._writing = threading.Lock()
        if self._is_sqlite:
            event.listen(self._engine, "connect", _configure_sqlite)
            event.listen(self._engine, "before_cursor_execute", self._queue_to_write)
        weakref.finalize(self, self._engine.dispose)
        self._migrate()

    def __reduce__(self) -> tuple[type["Database"], tuple[URL]]:
        """Another process opens connections of its own."""
        return Database, (self._engine.url,)

    @classmethod
    def in_file(cls, path: Path) -> "Database":
        return cls(URL.create("sqlite", database=str(path)))

    @contextmanager
    def connection(self, durable: bool = True) -> Iterator[Connection]:
        """For bulk work, which is several times faster without ORM objects.

        Unless `durable`, the commit does not wait for the disk. No crash of the process can undo
        it, but a power cut can, along with all that followed it.
        """
        if self._open.connection is not None:
            yield self._open.connection
            return
        try:
            with self._engine.begin() as self._open.connection:
                self._set_durability(self._open.connection, durable)
                yield self._open.connection
        except DBAPIError as error:
            raise DataError(f"The database failed: {_first_line(error)}") from error
        finally:
            if self._open.writes:
                self._writing.release()
            scrubs = self._open.scrubs and self._is_sqlite
            self._open.connection, self._open.scrubs, self._open.writes = None, False, False
        if scrubs:
            self._empty_the_log()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """All its reads see the same moment, whatever is written meanwhile."""
        with self.connection() as connection:
            connection.exec_driver_sql(
                "BEGIN" if self._is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield connection

    def check(self) -> None:
        """That it is sound, and can be written to."""
        with self.connection() as connection:
            connection.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")
        with self.connection() as connection:
            if (
                self._is_sqlite
                and connection.exec_driver_sql("PRAGMA quick_check").scalar() != "ok"
            ):
                raise DataError("The database is damaged. Restore a backup into a new home.")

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

    def put(
        self,
        table: type[SQLModel],
        rows: Sequence[dict[str, Any]],
        key: tuple[str, ...] = (),
        keeping: Collection[str] = (),
    ) -> None:
        """Insert rows, or update those with their key, which by default is the primary one."""
        if not rows:
            return
        key = key or tuple(column.name for column in inspect(table, raiseerr=True).primary_key)
        changed = tuple(name for name in rows[0] if name not in key and name not in keeping)
        # PostgreSQL refuses a statement that changes one row twice.
        distinct = list(dict(zip(map(itemgetter(*key), rows), rows, strict=True)).values())
        with self.connection() as connection:
            connection.execute(self.upsert(table, key, changed), distinct)

    def upsert(
        self, table: type[SQLModel], key: tuple[str, ...], changed: tuple[str, ...] = ()
    ) -> Insert:
        """An INSERT that, where the key is taken, changes these columns or else does nothing."""
        return _upsert(self._is_sqlite, table, key, changed)

    def _queue_to_write(
        self, _connection: object, _cursor: object, statement: str, *_: object
    ) -> None:
        """SQLite makes a second writer sleep and poll, where a lock hands over at once."""
        is_first = self._open.connection is not None and not self._open.writes
        if is_first and statement.startswith(("INSERT", "UPDATE", "DELETE")):
            self._open.writes = self._writing.acquire(timeout=SECONDS_TO_WAIT_FOR_A_WRITER)

    def _empty_the_log(self) -> None:
        with self._engine.connect() as connection:
            # It holds up every writer while it waits, and a later checkpoint will do as well.
            connection.exec_driver_sql("PRAGMA busy_timeout = 200")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            connection.invalidate()

    def _set_durability(self, connection: Connection, durable: bool) -> None:
        if not self._is_sqlite and not durable:
            connection.exec_driver_sql("SET LOCAL synchronous_commit = off")
        elif self._is_sqlite and connection.info.get("durable") is not durable:
            connection.exec_driver_sql(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            connection.info["durable"] = durable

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
            else:
                # Replicas start together, and only one may migrate.
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise DataError("The database belongs to a newer goodfork. Upgrade.") from error


@cache
def _upsert(
    is_sqlite: bool, table: type[SQLModel], key: tuple[str, ...], changed: tuple[str, ...]
) -> Insert:
    insert = sqlite.insert(table) if is_sqlite else postgresql.insert(table)
    if not changed:
        return insert.on_conflict_do_nothing()
    return insert.on_conflict_do_update(
        index_elements=key, set_={n: insert.excluded[n] for n in changed}
    )


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.execute(f"PRAGMA busy_timeout = {1000 * SECONDS_TO_WAIT_FOR_A_WRITER}")
    connection.execute("PRAGMA journal_mode = WAL")
    # What a diner has had deleted must not linger in the file.
    connection.execute("PRAGMA secure_delete = ON")


def _first_line(error: SQLAlchemyError) -> str:
    return str(getattr(error, "orig", error)).partition("\n")[0]
