"""Diners' own data, which no build can bring back. Every row names its diner."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import JSON, BigInteger
from sqlmodel import Field, SQLModel

from db.catalogue import fingerprint


class OfDiner(SQLModel):
    diner: str = Field(primary_key=True)


class DinerProfile(OfDiner, table=True):
    __tablename__ = "diner_profile"

    # Diets, allergens and the home city, as the JSON of a request.
    request: str


class OnPlace(OfDiner):
    """Keyed by the source's id, and holding the name, so that it outlives the catalogue's row."""

    source: str = Field(primary_key=True)
    source_id: str = Field(primary_key=True)
    name: str
    city: str

    @property
    def place_id(self) -> int:
        return fingerprint(self.source, self.source_id)


class Favourite(OnPlace, table=True):
    saved_at: float
    note: str = Field(default="", sa_column_kwargs={"server_default": ""})
    list_ids: list[str] = Field(default=[], sa_type=JSON, sa_column_kwargs={"server_default": "[]"})
    # Set while the removal can still be undone.
    removed_at: float | None = None


class FavouriteList(OfDiner, table=True):
    __tablename__ = "favourite_list"

    id: str = Field(primary_key=True)
    name: str
    # Whoever has it may read the list.
    share_token: str | None = Field(default=None, index=True)
    removed_at: float | None = None


class Rating(OnPlace, table=True):
    stars: int | None = None
    # "Not for me".
    dismissed: bool = False
    rated_at: float


class DinerReview(OnPlace, table=True):
    """A diner has at most one review of a place, and one draft that may take its place."""

    __tablename__ = "diner_review"

    draft: bool = Field(primary_key=True)
    # What others and the operator know it by.
    id: str
    text: str
    stars: int | None
    # What it says, as the models read it and the diner has corrected it.
    diets: dict[str, dict[str, Any]] = Field(sa_type=JSON)
    aspects: dict[str, str] = Field(sa_type=JSON)
    public: bool = False
    hidden: bool = False
    # Whether the diner has had it sent to the support chat.
    passed_on: bool = False
    written_at: float


def tells_of_harm(diets: Mapping[str, Mapping[str, Any]]) -> bool:
    return any(found["incident"] for found in diets.values())


class OnQuote(SQLModel):
    """By the review's fingerprint, which is alike in any database. A diet's `start` is 0."""

    review: int = Field(primary_key=True, sa_type=BigInteger)
    start: int = Field(primary_key=True)
    # A diet or a sub-topic.
    topic: str = Field(primary_key=True)
    end: int
    verdict: str


class Label(OnQuote, OfDiner, table=True):
    """One diner's word on what a quote says."""


class Ruling(OnQuote, table=True):
    """The operator's."""

    verdict: str = Field(primary_key=True)
    accepted: bool


class Volunteer(OfDiner, table=True):
    """A diner who may be asked about a quote now and then."""

    asked_at: float = 0


class Thread(OfDiner, table=True):
    """Where one diner's conversation in one chat has got to."""

    chat: str = Field(primary_key=True)
    state: str


class Location(OfDiner, table=True):
    """One row for each diner, so there is never a history."""

    chat: str
    latitude: float
    longitude: float
    shared_at: float


class PastSearch(SQLModel, table=True):
    """The request behind a reply's buttons, which have no room for it."""

    __tablename__ = "past_search"

    token: str = Field(primary_key=True)
    diner: str = Field(index=True)
    chat: str
    request: str
    asked_at: float


class Attendance(OfDiner, table=True):
    """A diner's consent to count their diet and taste in one search of a group."""

    # The token of that search.
    gathering: str = Field(primary_key=True, index=True)
    joined_at: float


class StoredUpdate(SQLModel, table=True):
    """A message or a tap that Telegram has handed over, until it has been answered."""

    __tablename__ = "stored_update"

    key: str = Field(primary_key=True)
    # Telegram's own number, which gives the order.
    update_id: int = Field(sa_type=BigInteger)
    diner: str = Field(index=True)
    event: str
    # Set in the transaction that applies the event, so that no crash can apply it twice.
    reply: str | None = None
    received_at: float
    # How often it has been taken up, and how often applying it has been tried again.
    attempts: int = 0
    retries: int = 0
    # Nobody takes it up before this time: it is being handled, or waits to be tried again.
    busy_until: float = 0


class SeenUpdate(SQLModel, table=True):
    """Telegram may send an update twice. Its key, a hash, is all that is kept to tell."""

    __tablename__ = "seen_update"

    key: str = Field(primary_key=True)
    seen_at: float = Field(index=True)


class MovedChat(SQLModel, table=True):
    """Telegram gives a group a new id when it becomes a supergroup."""

    __tablename__ = "moved_chat"

    new: str = Field(primary_key=True)
    old: str


# What a diner has told the bot, and what a backup holds.
KEPT_TABLES = (DinerProfile, Favourite, FavouriteList, Rating, DinerReview, Label, Volunteer)
DINER_TABLES = (*KEPT_TABLES, Thread, Location, PastSearch, Attendance, StoredUpdate)
