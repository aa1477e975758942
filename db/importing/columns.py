"""Tell from a record's column names what kind it is, and which column holds each field."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from db.catalogue import Row
from db.errors import DataError
from db.importing.options import NAMES

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
FIELDS: dict[str, list[str]] = NAMES["columns"] | {n: [] for n in (*WEEKDAYS, *NAMES["features"])}
_NESTING = ("attributes", "hours", "votes")
_NOTES = {"comment", "body", "content"}
_OF_CHECK_INS = re.compile(r"time.*|checkin.*|date|weekday|hour|type|id|businessid|")


class Kind(StrEnum):
    PLACE = "place"
    REVIEW = "review"
    HOURS = "opening hours"
    USER = "user"
    CHECK_IN = "check-in"
    PHOTO = "photo"
    ATTRIBUTES = "attribute table"


@dataclass(frozen=True, slots=True)
class Layout:
    kind: Kind | None
    # Pairs of a field and its column.
    columns: tuple[tuple[str, str], ...]
    # Columns such as "hours.Monday", each with its path.
    nested: tuple[tuple[str, tuple[str, ...]], ...]
    # Yelp lists every trade, where an operator's own file holds only places to eat.
    is_yelps: bool
    names_reviewers: bool
    # Of a review: its place goes by name, and the row says where that place is.
    refers_by_name: bool
    locates_its_place: bool
    unread: frozenset[str]

    def fields(self, record: Row) -> Row:
        fields = {field: record[column] for field, column in self.columns}
        if self.nested:
            # A flattened file may hold the whole value too, which says the same.
            fields |= {path[0]: {} for _, path in self.nested}
        for column, (*parents, leaf) in self.nested:
            if record[column] not in ("", None):
                branch = fields
                for parent in parents:
                    if not isinstance(branch.get(parent), dict):
                        branch[parent] = {}
                    branch = branch[parent]
                branch[leaf] = record[column]
        return fields


class Columns:
    def __init__(self, mapping: Sequence[tuple[str, str]], is_city_given: bool) -> None:
        self._is_city_given = is_city_given
        known = {plain(name): field for field, names in FIELDS.items() for name in (field, *names)}
        mapped: dict[str, list[str]] = {}
        for name, column in mapping:
            if plain(name) not in known:
                raise DataError(f"There is no field called {name!r}. Known: {', '.join(FIELDS)}.")
            mapped.setdefault(known[plain(name)], []).append(plain(column))
        self._mapped = {column for columns in mapped.values() for column in columns}
        self._names = {
            field: [
                name
                for name in map(plain, (field, *others))
                if name not in self._mapped or name == field
            ]
            for field, others in FIELDS.items()
        }
        for field, columns in mapped.items():
            self._names[field] = columns + self._names[field] if all(columns) else []
        self.unseen = {column: plain(column) for _, column in mapping if column}
        self.layout = lru_cache(maxsize=1024)(self._layout)

    def _layout(self, columns: tuple[str, ...]) -> Layout:
        by_name = {plain(column).removeprefix("business"): column for column in columns}
        by_name = {n: c for n, c in by_name.items() if n != "id"} | {plain(c): c for c in columns}
        self.unseen = {c: name for c, name in self.unseen.items() if name not in by_name}
        found = {
            field: by_name[present[0]]
            for field, names in self._names.items()
            if (present := [name for name in names if name in by_name])
        }
        # A database's own key, such as MongoDB's _id, is not the source's.
        if found.get("id", "").startswith("_"):
            del found["id"]
        is_restaurant = plain(found.get("place_id", "")) == "restaurant"
        if is_restaurant and "id" in found and "text" not in found:
            found["name"] = found.pop("place_id")
        is_located = not found.keys().isdisjoint(("address", "city"))
        is_signed = not found.keys().isdisjoint(("date", "user_id", "review_id"))
        # In a list of places, such a column holds the operator's own notes.
        may_be_notes = plain(found.get("text", "")) in _NOTES - self._mapped
        if "name" in found and is_located and may_be_notes and not is_signed:
            del found["text"]
        kind = _kind(found.keys(), list(map(plain, columns)))
        if is_restaurant and kind is Kind.REVIEW:
            found["name"] = found["place_id"]
        # With no word of where, a column called just "name" may well be the reviewer's.
        is_placed = is_located or (self._is_city_given and plain(found.get("name", "")) != "name")
        paths = ((column, column.split(".")) for column in columns if "." in column)
        return Layout(
            kind=kind,
            columns=tuple(found.items()),
            nested=tuple(
                (c, (top.lower(), *rest)) for c, (top, *rest) in paths if top.lower() in _NESTING
            ),
            unread=frozenset(c for c in columns if c and "." not in c and c not in found.values()),
            is_yelps="businessid" in by_name and "categories" in by_name,
            names_reviewers=not plain(found.get("user_id", "id")).endswith("id"),
            refers_by_name=is_restaurant or "place_id" not in found,
            locates_its_place=kind is Kind.REVIEW and "name" in found and is_placed,
        )


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _kind(fields: Collection[str], names: Sequence[str]) -> Kind | None:
    def has(*wanted: str) -> bool:
        return any(field in fields for field in wanted)

    if has("photo_id"):
        return Kind.PHOTO
    if has("name") and (has("text") or (has("stars") and has("review_id", "user_id"))):
        return Kind.REVIEW
    if has("name") and has("address", "city", "cuisines") and not has("review_id", "user_id"):
        return Kind.PLACE
    is_a_rating = has("stars") and not has("name", "address", "city", "cuisines")
    if has("place_id") and (has("text", "review_id", "user_id") or is_a_rating):
        return Kind.REVIEW
    if "businessid" in names and not has("name"):
        if "acceptsinsurance" in names:
            return Kind.ATTRIBUTES
        if len(names) > 1 and all(map(_OF_CHECK_INS.fullmatch, names)):
            return Kind.CHECK_IN
    if has("text"):
        return None
    if has("user_id"):
        return Kind.USER if has("name", "review_count") or "averagestars" in names else None
    if "businessid" in names and has(*WEEKDAYS) and not has("cuisines"):
        return Kind.HOURS
    is_named = has("name") or (has("place_id") and has("address", "city", "cuisines"))
    return Kind.PLACE if is_named and len(names) > 1 else None
