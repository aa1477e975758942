"""Read and write diners' own data."""

import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

from sqlalchemy import BindParameter, Executable, bindparam, delete, inspect, update
from sqlalchemy import select as select_columns
from sqlmodel import col, select

from db.catalogue import Row, fingerprint
from db.database import Database
from db.diner_tables import (
    DINER_TABLES,
    Attendance,
    DinerReview,
    Favourite,
    FavouriteList,
    Location,
    MovedChat,
    OfDiner,
    PastSearch,
    SeenUpdate,
    Thread,
)

SEARCHES_KEPT = 100
DAY_SECONDS = 24 * 3600
UNDO_SECONDS, GATHERING_SECONDS = 7 * DAY_SECONDS, DAY_SECONDS
LOCATION_SECONDS = 3 * 3600
# Telegram keeps trying to deliver an update for a day.
REPEAT_SECONDS = 2 * DAY_SECONDS
Own = TypeVar("Own", bound=OfDiner)

# Nearly every turn runs these, and building a statement takes longer than running it.
_DINER: BindParameter[str] = bindparam("diner")
_STATE = select(Thread.state).where(Thread.diner == _DINER, Thread.chat == bindparam("chat"))
_LOCATION = select(Location.latitude, Location.longitude).where(
    Location.diner == _DINER,
    Location.chat == bindparam("chat"),
    col(Location.shared_at) > bindparam("since"),
)
_OLD_SEARCHES = (
    select(PastSearch.token)
    .where(PastSearch.diner == _DINER)
    .order_by(col(PastSearch.asked_at).desc())
    .offset(SEARCHES_KEPT)
)
_FORGET_OLD_SEARCHES = delete(PastSearch).where(col(PastSearch.token).in_(_OLD_SEARCHES))


@cache
def _rows_of(table: type[OfDiner]) -> Executable:
    return select(table).where(table.diner == _DINER)


class Account:
    """One diner's rows. Nothing here can reach another's."""

    def __init__(self, database: Database, diner: str) -> None:
        self._database, self.diner = database, diner

    def rows(self, table: type[Own]) -> Sequence[Own]:
        with self._database.session() as session:
            return session.scalars(_rows_of(table), {"diner": self.diner}).all()

    def put(self, row: OfDiner) -> None:
        self._database.put(type(row), [row.model_dump() | {"diner": self.diner}])

    def drop(self, row: OfDiner) -> None:
        table = type(row)
        own = row.model_dump() | {"diner": self.diner}
        key = (column == own[column.name] for column in inspect(table, raiseerr=True).primary_key)
        with self._database.connection() as connection:
            connection.execute(delete(table).where(*key))

    def state(self, chat: str) -> str | None:
        with self._database.connection() as connection:
            return connection.scalar(_STATE, {"diner": self.diner, "chat": chat})

    def location(self, chat: str) -> tuple[float, float] | None:
        wanted = {"diner": self.diner, "chat": chat, "since": time.time() - LOCATION_SECONDS}
        with self._database.connection() as connection:
            row = connection.execute(_LOCATION, wanted).first()
        return None if row is None else (row.latitude, row.longitude)

    def keep_search(self, chat: str, request: str) -> str:
        """Store a request, forget the diner's oldest, and return a token that finds it again."""
        # Asked again, a request keeps its token, so a double tap leaves a message as it was.
        token = f"t{fingerprint(self.diner, chat, request):x}"
        search = {"token": token, "diner": self.diner, "chat": chat, "request": request}
        with self._database.connection() as connection:
            self._database.put(PastSearch, [search | {"asked_at": time.time()}])
            connection.execute(_FORGET_OLD_SEARCHES, {"diner": self.diner})
        return token

    def everything(self) -> dict[str, list[Row]]:
        """By table."""
        with self._database.connection() as connection:
            return {
                str(table.__tablename__): [
                    row._asdict()
                    for row in connection.execute(
                        select_columns(table).where(col(table.diner) == self.diner)
                    )
                ]
                for table in DINER_TABLES
            }

    def forget(self) -> None:
        with self._database.connection() as connection:
            for table in DINER_TABLES:
                connection.execute(delete(table).where(col(table.diner) == self.diner))
            self._database.scrub_after_commit()


class Diners:
    """The accounts, and the few things that one diner may let others see."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def account(self, diner: str) -> Account:
        return Account(self.database, diner)

    def transaction(self) -> AbstractContextManager[object]:
        return self.database.connection()

    def past_search(self, token: str, chat: str) -> str | None:
        """A request, for those in the chat where it was made and nobody else."""
        query = select(PastSearch.request).where(PastSearch.token == token, PastSearch.chat == chat)
        with self.database.connection() as connection:
            return connection.scalar(query)

    def shared_list(self, token: str) -> tuple[str, list[Favourite]] | None:
        """Its name, and its places without their owner or notes."""
        query = select(FavouriteList).where(FavouriteList.share_token == token)
        with self.database.session() as session:
            shared = session.exec(query).first()
        if shared is None:
            return None
        public = {"source", "source_id", "name", "city", "saved_at"}
        return shared.name, [
            Favourite(diner="", **favourite.model_dump(include=public))
            for favourite in self.account(shared.diner).rows(Favourite)
            if shared.id in favourite.list_ids and not favourite.removed_at
        ]

    def attending(self, gathering: str) -> list[Account]:
        query = select(Attendance.diner).where(Attendance.gathering == gathering)
        with self.database.connection() as connection:
            return list(map(self.account, connection.scalars(query)))

    def disband(self, gathering: str) -> None:
        with self.database.connection() as connection:
            connection.execute(delete(Attendance).where(col(Attendance.gathering) == gathering))

    def move_chat(self, old: str, new: str) -> None:
        with self.database.connection() as connection:
            self.database.put(MovedChat, [{"new": new, "old": old}])
            # Whoever has already spoken under the new id goes on from there.
            present = select(Thread.diner).where(Thread.chat == new)
            behind = delete(Thread).where(col(Thread.chat) == old, col(Thread.diner).in_(present))
            connection.execute(behind)
            for table in (Thread, Location, PastSearch):
                connection.execute(update(table).where(col(table.chat) == old).values(chat=new))

    def former_chat(self, chat: str) -> str | None:
        with self.database.connection() as connection:
            return connection.scalar(select(MovedChat.old).where(MovedChat.new == chat))

    def sweep(self) -> None:
        """Delete what can no longer be undone, old locations, and consent that has run out."""
        with self.database.connection() as connection:
            for table, since, seconds in (
                (Favourite, Favourite.removed_at, UNDO_SECONDS),
                (FavouriteList, FavouriteList.removed_at, UNDO_SECONDS),
                (Attendance, Attendance.joined_at, GATHERING_SECONDS),
                (Location, Location.shared_at, LOCATION_SECONDS),
                (SeenUpdate, SeenUpdate.seen_at, REPEAT_SECONDS),
            ):
                connection.execute(delete(table).where(col(since) < time.time() - seconds))
            is_stale = col(DinerReview.written_at) < time.time() - UNDO_SECONDS
            connection.execute(delete(DinerReview).where(col(DinerReview.draft), is_stale))
