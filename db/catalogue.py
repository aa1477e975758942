"""The imported catalogue: places and their reviews."""

import datetime as dt
from collections.abc import Collection, Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from sqlalchemy import JSON, BigInteger, bindparam, case, false, func, or_, update
from sqlalchemy import select as select_columns
from sqlmodel import Field, SQLModel, col, select

from db.database import Database

Row = dict[str, Any]
PLACES_PER_QUERY = 5000
LONGEST_REVIEW = 50_000
_NOT_WITHDRAWN = {"server_default": false()}


def fingerprint(*parts: object) -> int:
    """A number that depends on the parts alone, and fits a signed 64-bit column."""
    digest = blake2b("\0".join(map(str, parts)).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


def pseudonym(name: str) -> str:
    """What stands for a reviewer whom a source knows by name."""
    return f"reviewer-{fingerprint(name):x}"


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
    # Left out of an import that replaced the rest. The generation being served still needs it.
    withdrawn: bool = Field(default=False, sa_column_kwargs=_NOT_WITHDRAWN)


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
    # Its text is erased, but the row stays, so that no other review ever takes its id.
    withdrawn: bool = Field(default=False, sa_column_kwargs=_NOT_WITHDRAWN)


class ReviewText(NamedTuple):
    """What a build needs of a review."""

    id: int
    place_id: int
    reviewer: str | None
    stars: float | None
    date: dt.date | None
    useful: int | None
    funny: int | None
    cool: int | None
    text: str


class QuotedReview(NamedTuple):
    source_id: str
    date: dt.date | None
    text: str


_QUOTED = select_columns(*(getattr(Review, name) for name in ("id", *QuotedReview._fields))).where(
    col(Review.id).in_(bindparam("ids", expanding=True)), ~col(Review.withdrawn)
)

_IF_UNRATED = case((col(Review.stars).is_(None), col(Review.text)), else_="")


class Catalogue:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put_places(self, rows: Sequence[Row]) -> None:
        self._database.put(Place, rows)

    def put_hours(self, hours: Mapping[int, object]) -> None:
        rows = [{"place": place_id, "hours": week} for place_id, week in hours.items()]
        with self._database.connection() as connection:
            if rows:
                connection.execute(update(Place).where(col(Place.id) == bindparam("place")), rows)

    def put_reviews(self, rows: Sequence[Row]) -> None:
        self._database.put(Review, rows, ("fingerprint",), keeping=["place_id"])

    def withdraw_all_but(self, place_ids: Collection[int], imported_at: float) -> None:
        """Keep these places, and the reviews that were imported at this time."""
        others = [{"other": place_id} for place_id in self.place_ids().difference(place_ids)]
        places = update(Place).where(col(Place.id) == bindparam("other"))
        reviews = update(Review).where(col(Review.imported_at) != imported_at)
        with self._database.connection() as connection:
            if others:
                connection.execute(places.values(withdrawn=True), others)
            connection.execute(reviews.values(withdrawn=True, text="", reviewer=None))

    def count(self, table: type[Place | Review]) -> int:
        with self._database.session() as session:
            return session.exec(select(func.count()).where(~col(table.withdrawn))).one()

    def has_text(self) -> bool:
        with self._database.session() as session:
            return (
                session.exec(select(Review.id).where(Review.text != "").limit(1)).first()
                is not None
            )

    def place_ids(self) -> set[int]:
        with self._database.session() as session:
            return set(session.exec(select(Place.id).where(~col(Place.withdrawn))))

    def places(self) -> Sequence[Place]:
        query = select(Place).where(~col(Place.withdrawn)).order_by(col(Place.id))
        with self._database.session() as session:
            return session.exec(query).all()

    def reviews_of(self, place_ids: Sequence[int], texts: bool = True) -> list[list[ReviewText]]:
        """Each place's reviews, in their latest versions. Unless `texts`, rated ones have none."""
        names = ("source_id", "imported_at", *ReviewText._fields[:-1])
        columns = (getattr(Review, name) for name in names)
        query = (
            select_columns(*columns, col(Review.text) if texts else _IF_UNRATED)
            .where(col(Review.place_id).in_(bindparam("ids")), ~col(Review.withdrawn))
            .order_by(col(Review.imported_at), col(Review.id))
        )
        latest: dict[int, dict[object, ReviewText]] = {place_id: {} for place_id in place_ids}
        unsigned: dict[tuple[int, str], float] = {}
        with self._database.connection() as connection:
            for first in range(0, len(place_ids), PLACES_PER_QUERY):
                some = {"ids": place_ids[first : first + PLACES_PER_QUERY]}
                for source_id, imported_at, *fields in connection.execute(query, some):
                    review = ReviewText(*fields)
                    # Under another name it is no edit, but an id that has been used twice.
                    key: object = source_id, review.reviewer
                    if not review.reviewer:
                        # So it may be with no name, if exports each count from 1, or in one import.
                        is_twin = unsigned.get((review.place_id, source_id)) == imported_at
                        key = review.id if source_id.isdecimal() or is_twin else key
                        unsigned[review.place_id, source_id] = imported_at
                    latest[review.place_id][key] = review
        return [list(reviews.values()) for reviews in latest.values()]

    def spread_of_texts(self, count: int) -> Iterator[str]:
        """About this many texts, evenly drawn, and the same ones each time."""
        step = max(1, self.count(Review) // count)
        drawn = select(Review.id).where(col(Review.fingerprint) % step == 0)
        query = select(Review.text).where(col(Review.id).in_(drawn), ~col(Review.withdrawn))
        with self._database.session() as session:
            yield from session.exec(query.order_by(col(Review.fingerprint)))

    def labelled(self, labels: Sequence[str], most: int) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Texts that have any of these labels, with them. A sample is the same each time."""
        columns = [getattr(Review, name) for name in labels]
        fit = (col(Review.text) != "", or_(*(column.is_not(None) for column in columns)))
        with self._database.connection() as connection:
            held = connection.scalar(select(func.count()).where(*fit)) or 1
            is_drawn = col(Review.fingerprint) % 2**32 < 2**32 * most // held
            rows = connection.execute(
                select_columns(col(Review.text), *columns)
                .where(*fit, is_drawn)
                .order_by(col(Review.id))
            ).all()
        return [row[0] for row in rows], [tuple(row[1:]) for row in rows]

    def quoted(self, review_ids: Collection[int]) -> dict[int, QuotedReview]:
        with self._database.connection() as connection:
            rows = connection.execute(_QUOTED, {"ids": list(review_ids)})
            return {review_id: QuotedReview(*fields) for review_id, *fields in rows}
