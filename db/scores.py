"""What a build derives. Every row carries its generation, and all can be built again."""

import datetime as dt
import secrets
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from sqlalchemy import JSON, BigInteger, delete, func, insert, literal
from sqlalchemy import select as select_columns
from sqlmodel import Field, SQLModel, col, select

from db.catalogue import Place, Row
from db.database import Database
from db.plain_rows import plain_rows, select_plain


class Generation(SQLModel, table=True):
    """One published build. The highest number is the current one."""

    number: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    folder: str


class Owner(SQLModel, table=True):
    """One row. Its mark on index folders keeps another database's builds from removing them."""

    one: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    mark: str


class Derived(SQLModel):
    generation: int = Field(primary_key=True)


class OfPlace(Derived):
    region: int = Field(primary_key=True)
    place_id: int = Field(primary_key=True, sa_type=BigInteger)


class PlaceSummary(OfPlace, table=True):
    """A place's position in its region's indexes, and what its reviews add up to."""

    __tablename__ = "place_summary"

    position: int
    city: str
    reviews: int
    mean_stars: float | None
    dishes: list[str] = Field(sa_type=JSON)


class SentenceDiet(OfPlace, table=True):
    """A sentence that speaks of a diet, read in its context. The score runs from 0 to 1."""

    __tablename__ = "sentence_diet"

    review_id: int = Field(primary_key=True)
    diet: str = Field(primary_key=True)
    start: int = Field(primary_key=True)
    end: int
    # Its number in the region's indexes.
    sentence: int
    stance: str
    score: float
    # Keywords of the dishes that it names.
    dishes: list[str] = Field(sa_type=JSON)


class ReviewDiet(OfPlace, table=True):
    """What one review reports about one diet, with the span to quote."""

    __tablename__ = "review_diet"

    review_id: int = Field(primary_key=True)
    diet: str = Field(primary_key=True)
    # Reviews by one person, or with one text, share a voice.
    voice: int
    date: dt.date | None
    stance: str
    score: float
    incident: bool
    allergens: list[str] = Field(sa_type=JSON)
    precautions: list[str] = Field(sa_type=JSON)
    start: int
    end: int


class PlaceDiet(OfPlace, table=True):
    """Distinct reviewers for and against. A place with no evidence has no row."""

    __tablename__ = "place_diet"

    # A diet, or an allergen.
    need: str = Field(primary_key=True)
    good: int
    bad: int
    incidents: int
    listed: bool
    score: float


class PlaceAspect(OfPlace, table=True):
    """Reviews that praise and blame one sub-topic."""

    __tablename__ = "place_aspect"

    aspect: str = Field(primary_key=True)
    praise: int
    blame: int
    score: float
    # 1 for a good badge, -1 for a bad one, 0 for none.
    badge: int


class ReviewerTaste(Derived, table=True):
    """A reviewer of the corpus, in one region where they have rated places."""

    __tablename__ = "reviewer_taste"

    reviewer: str = Field(primary_key=True)
    region: int = Field(primary_key=True)
    star_bias: float
    star_factors: list[float] = Field(sa_type=JSON)
    # Pairs of a place's id and their stars for it.
    rated: list[tuple[int, float]] = Field(sa_type=JSON)
    # Recommendations, best first.
    place_ids: list[int] = Field(sa_type=JSON)


Stored = TypeVar("Stored", bound=OfPlace)
PLACE_TABLES = (PlaceSummary, SentenceDiet, ReviewDiet, PlaceDiet, PlaceAspect)
TABLES = (*PLACE_TABLES, ReviewerTaste)
_CURRENT = select(Generation.number, Generation.folder).order_by(col(Generation.number).desc())


class Scores:
    def __init__(self, database: Database) -> None:
        self._database = database

    def current(self) -> tuple[int, str] | None:
        """The number and folder of the generation to serve."""
        with self._database.connection() as connection:
            row = connection.execute(_CURRENT).first()
        return None if row is None else (row.number, row.folder)

    def mark(self) -> str:
        with self._database.connection() as connection:
            self._database.put(Owner, [{"one": 1, "mark": secrets.token_hex(3)}], keeping=["mark"])
            return connection.scalars(select(Owner.mark)).one()

    def folders(self) -> list[str]:
        """Of the generations that are kept, newest first."""
        with self._database.connection() as connection:
            return [row.folder for row in connection.execute(_CURRENT)]

    def next_number(self) -> int:
        """Start a generation, clearing whatever a build that failed left under its number."""
        number = (self.current() or (0,))[0] + 1
        with self._database.connection() as connection:
            for table in TABLES:
                connection.execute(delete(table).where(col(table.generation) >= number))
        return number

    def add(self, tables: Mapping[type[Derived], Sequence[Row]], **shared: int) -> None:
        """Store rows, which nobody reads until their generation is published."""
        for table, rows in tables.items():
            if rows:
                with self._database.connection() as connection:
                    connection.execute(insert(table).values(**shared), list(rows))

    def carry_over(self, tables: Sequence[Any], old: tuple[int, int], new: tuple[int, int]) -> None:
        """Copy a region's rows from one (generation, region) to another."""
        changes = {"generation": literal(new[0]), "region": literal(new[1])}
        for table in tables:
            columns = table.__table__.columns
            rows = select_columns(*(changes.get(column.name, column) for column in columns))
            rows = rows.where(table.generation == old[0], table.region == old[1])
            with self._database.connection() as connection:
                connection.execute(insert(table).from_select(columns.keys(), rows))

    def publish(self, number: int, folder: str) -> None:
        """Make a generation current.

        The one before it stays, since a running bot may be half-way through an answer.
        """
        with self._database.connection() as connection:
            connection.execute(insert(Generation).values(number=number, folder=folder))
            connection.execute(delete(Generation).where(col(Generation.number) < number - 1))
            for table in TABLES:
                connection.execute(delete(table).where(col(table.generation) < number - 1))

    def places(self, generation: int, region: int) -> Sequence[Place]:
        """A region's places as plain rows, in the order of its indexes."""
        query = (
            select_plain(Place)
            .join(PlaceSummary, col(PlaceSummary.place_id) == Place.id)
            .where(col(PlaceSummary.generation) == generation, col(PlaceSummary.region) == region)
            .order_by(col(PlaceSummary.position))
        )
        with self._database.connection() as connection:
            return plain_rows(Place, connection.execute(query).all())

    def of_region(self, table: type[Stored], generation: int, region: int) -> Sequence[Stored]:
        """As plain rows."""
        query = select_plain(table).where(
            col(table.generation) == generation, col(table.region) == region
        )
        with self._database.connection() as connection:
            return plain_rows(table, connection.execute(query).all())

    def tastes_of(self, generation: int, reviewer: str) -> list[ReviewerTaste]:
        """The region where they have rated most comes first."""
        query = select(ReviewerTaste).where(
            ReviewerTaste.generation == generation, ReviewerTaste.reviewer == reviewer
        )
        with self._database.session() as session:
            return sorted(session.exec(query), key=lambda row: (-len(row.rated), row.region))

    def any_reviewer(self, generation: int) -> str | None:
        query = select(ReviewerTaste.reviewer).where(ReviewerTaste.generation == generation)
        with self._database.connection() as connection:
            return connection.scalar(query.order_by(func.random()).limit(1))
