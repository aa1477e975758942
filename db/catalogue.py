"""The imported catalogue: places and their reviews."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from sqlalchemy import JSON, BigInteger, bindparam, func
from sqlalchemy import select as select_columns
from sqlmodel import Field, SQLModel, col, select

from db.database import Database

Row = dict[str, Any]


def fingerprint(*parts: object) -> int:
    """A number that depends on the parts alone, and fits a signed 64-bit column."""
    digest = blake2b("\0".join(map(str, parts)).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


class Place(SQLModel, table=True):
    """A place to eat. None always means unknown, never false."""

    # The fingerprint of (source, source_id): short enough for a button, and alike in any database.
    id: int = Field(primary_key=True, sa_type=BigInteger, sa_column_kwargs={"autoincrement": False})
    source: str
    source_id: str
    name: str
    address: str
    city: str
    state: str
    postcode: str
    latitude: float | None
    longitude: float | None
    stars: float | None
    review_count: int | None
    is_open: bool | None
    price: int | None
    categories: list[str] = Field(sa_type=JSON)
    features: dict[str, bool] = Field(sa_type=JSON)
    # [opens, closes] in minutes from the day's midnight, by weekday; None for an unknown day.
    hours: list[list[list[int]] | None] = Field(sa_type=JSON)


class Review(SQLModel, table=True):
    """A review or a tip. Quotes are spans of its text, so an edit is a new row."""

    id: int | None = Field(default=None, primary_key=True)
    fingerprint: int = Field(sa_type=BigInteger, unique=True)
    place_id: int = Field(sa_type=BigInteger, index=True)
    source_id: str
    reviewer: str | None
    stars: float | None
    date: dt.date | None
    useful: int | None
    funny: int | None
    cool: int | None
    # Of several versions of one review, the one imported last counts.
    imported_at: float
    text: str


class ReviewText(NamedTuple):
    """What a build needs of a review."""

    id: int
    place_id: int
    reviewer: str | None
    stars: float | None
    date: dt.date | None
    text: str


class QuotedReview(NamedTuple):
    source_id: str
    date: dt.date | None
    text: str


_QUOTED = select_columns(*(getattr(Review, name) for name in ("id", *QuotedReview._fields))).where(
    col(Review.id).in_(bindparam("ids", expanding=True))
)


class Catalogue:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put_places(self, rows: Sequence[Row]) -> None:
        self._put(Place, rows, key="id", updated=Place.model_fields.keys() - {"id"})

    def put_reviews(self, rows: Sequence[Row]) -> None:
        updated = ("reviewer", "date", "useful", "funny", "cool", "imported_at")
        self._put(Review, rows, key="fingerprint", updated=updated)

    def _put(
        self, table: type[SQLModel], rows: Sequence[Row], key: str, updated: Collection[str]
    ) -> None:
        if not rows:
            return
        insert = self._database.upsert(table)
        changes = {name: insert.excluded[name] for name in updated}
        # PostgreSQL refuses a statement that changes one row twice.
        distinct = list({row[key]: row for row in rows}.values())
        with self._database.connection() as connection:
            connection.execute(
                insert.on_conflict_do_update(index_elements=[key], set_=changes), distinct
            )

    def count(self, table: type[Place | Review]) -> int:
        with self._database.session() as session:
            return session.exec(select(func.count()).select_from(table)).one()

    def place_ids(self) -> set[int]:
        with self._database.session() as session:
            return set(session.exec(select(Place.id)))

    def places(self) -> Sequence[Place]:
        with self._database.session() as session:
            return session.exec(select(Place).order_by(col(Place.id))).all()

    def review_counts(self) -> dict[int, int]:
        query = select(Review.place_id, func.count()).group_by(col(Review.place_id))
        with self._database.session() as session:
            return dict(session.exec(query).all())

    def reviews_of(self, place_ids: Sequence[int]) -> list[list[ReviewText]]:
        """Each place's reviews, in their latest versions."""
        columns = [getattr(Review, name) for name in ("source_id", *ReviewText._fields)]
        query = select_columns(*columns).where(col(Review.place_id).in_(place_ids))
        latest: dict[int, dict[str, ReviewText]] = {place_id: {} for place_id in place_ids}
        with self._database.connection() as connection:
            rows = connection.execute(query.order_by(col(Review.imported_at), col(Review.id)))
            for source_id, *fields in rows:
                review = ReviewText(*fields)
                latest[review.place_id][source_id] = review
        return [list(reviews.values()) for reviews in latest.values()]

    def spread_of_texts(self, count: int) -> Iterator[str]:
        """About this many texts, evenly drawn, and the same ones each time."""
        step = max(1, self.count(Review) // count)
        drawn = select(Review.id).where(col(Review.fingerprint) % step == 0)
        query = select(Review.text).where(col(Review.id).in_(drawn))
        with self._database.session() as session:
            yield from session.exec(query.order_by(col(Review.fingerprint)))

    def quoted(self, review_ids: Collection[int]) -> dict[int, QuotedReview]:
        with self._database.connection() as connection:
            rows = connection.execute(_QUOTED, {"ids": list(review_ids)})
            return {review_id: QuotedReview(*fields) for review_id, *fields in rows}
