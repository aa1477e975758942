"""Diners' own data, which no build can bring back."""

import time
from collections.abc import Sequence

from sqlalchemy import delete
from sqlmodel import Field, SQLModel, col, select

from db.catalogue import Place, fingerprint
from db.database import Database

SEARCHES_KEPT = 100


class Favourite(SQLModel, table=True):
    """Keyed by the source's id, and holding the name, so that it outlives the catalogue's row."""

    diner: str = Field(primary_key=True)
    source: str = Field(primary_key=True)
    source_id: str = Field(primary_key=True)
    name: str
    city: str
    saved_at: float

    @property
    def place_id(self) -> int:
        return fingerprint(self.source, self.source_id)


class Thread(SQLModel, table=True):
    """Where one diner's conversation in one chat has got to."""

    diner: str = Field(primary_key=True)
    chat: str = Field(primary_key=True)
    state: str


class PastSearch(SQLModel, table=True):
    """The request behind a reply's buttons, which have no room for it."""

    __tablename__ = "past_search"

    token: str = Field(primary_key=True)
    diner: str = Field(index=True)
    chat: str
    request: str
    asked_at: float


class Diners:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, diner: str, place: Place, city: str) -> bool:
        """Add a favourite. False if it was one already."""
        insert = self._database.upsert(Favourite).values(
            diner=diner,
            source=place.source,
            source_id=place.source_id,
            name=place.name,
            city=city,
            saved_at=time.time(),
        )
        with self._database.connection() as connection:
            added = connection.execute(
                insert.on_conflict_do_nothing().returning(col(Favourite.diner))
            )
            return added.first() is not None

    def remove(self, favourite: Favourite) -> None:
        with self._database.connection() as connection:
            connection.execute(
                delete(Favourite).where(
                    col(Favourite.diner) == favourite.diner,
                    col(Favourite.source) == favourite.source,
                    col(Favourite.source_id) == favourite.source_id,
                )
            )

    def favourites(self, diner: str) -> Sequence[Favourite]:
        """Newest first."""
        query = select(Favourite).where(Favourite.diner == diner)
        with self._database.session() as session:
            return session.exec(query.order_by(col(Favourite.saved_at).desc())).all()

    def state(self, diner: str, chat: str) -> str | None:
        query = select(Thread.state).where(Thread.diner == diner, Thread.chat == chat)
        with self._database.connection() as connection:
            return connection.scalar(query)

    def keep_state(self, diner: str, chat: str, state: str) -> None:
        insert = self._database.upsert(Thread).values(diner=diner, chat=chat, state=state)
        with self._database.connection() as connection:
            connection.execute(
                insert.on_conflict_do_update(
                    index_elements=["diner", "chat"], set_={"state": state}
                )
            )

    def keep_search(self, diner: str, chat: str, request: str) -> str:
        """Store a request, forget the diner's oldest, and return a token that finds it again."""
        # Asked again, a request keeps its token, so a double tap leaves a message as it was.
        token = f"t{fingerprint(diner, chat, request):x}"
        now = time.time()
        insert = self._database.upsert(PastSearch).values(
            token=token, diner=diner, chat=chat, request=request, asked_at=now
        )
        oldest = (
            select(PastSearch.token)
            .where(PastSearch.diner == diner)
            .order_by(col(PastSearch.asked_at).desc())
            .offset(SEARCHES_KEPT - 1)
        )
        with self._database.connection() as connection:
            connection.execute(delete(PastSearch).where(col(PastSearch.token).in_(oldest)))
            connection.execute(
                insert.on_conflict_do_update(index_elements=["token"], set_={"asked_at": now})
            )
        return token

    def past_search(self, token: str, chat: str) -> str | None:
        """A request, for those in the chat where it was made and nobody else."""
        query = select(PastSearch.request).where(PastSearch.token == token, PastSearch.chat == chat)
        with self._database.connection() as connection:
            return connection.scalar(query)
