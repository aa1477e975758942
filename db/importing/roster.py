"""The places of one import: which are new, which are held already, and which a review means."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from db.catalogue import Place, Row, fingerprint
from db.importing import values
from db.importing.columns import Layout
from db.importing.faults import RowError, SkipError
from db.importing.hours import UNKNOWN_WEEK
from db.importing.options import ImportOptions
from db.importing.places import folded, place_row

NO_SUCH_PLACE = "its place is absent, or was skipped"
AMBIGUOUS = "several places have its place's name; add their ids or addresses"
_WHERE = ("address", "city")
_IDENTITY = ("name", *_WHERE)
# What a place keeps from an earlier import, unless the record has one of these fields.
_STATED_BY = {
    name: (name,)
    for name in (*_IDENTITY, "state", "postcode", "latitude", "longitude", "review_count")
} | {
    "stars": ("stars",),
    "is_open": ("is_open",),
    "categories": ("cuisines",),
    "price": ("price", "attributes"),
}
_OF_THE_REVIEW = ("id", "stars")
_fingerprint = lru_cache(maxsize=2**18)(fingerprint)


class Roster:
    """Two places must never become one, or one's reviews would vouch for the other."""

    def __init__(
        self, held: Iterable[Place], options: ImportOptions, first_pass: "Roster | None" = None
    ) -> None:
        self._options = options
        self._held = {place.id: place.model_dump() for place in held}
        self.places: dict[int, Row] = {}
        expected = first_pass.places if first_pass else {}
        self._wanted = set(expected if options.replace else self._held)
        self._named: defaultdict[str, dict[int, Row]] = defaultdict(dict)
        # By name: rows that were refused because another place has their id.
        self._refused: defaultdict[str, dict[str, Row]] = defaultdict(dict)
        self._refused |= first_pass._refused if first_pass else {}
        self._missed: set[str] = set()
        for row in self._held.values():
            if row["source"] == options.source:
                self._named[folded(row["name"])][row["id"]] = row

    @property
    def came_too_late(self) -> bool:
        """Whether some review was read before its place."""
        names = {folded(row["name"]) for row in self.places.values()}
        ids = {row["source_id"] for row in self.places.values()}
        return any(missed in ids or folded(missed) in names for missed in self._missed)

    def add(self, record: Row, is_yelps: bool) -> int:
        row = place_row(record, self._options, is_yelps)
        twin, held = self.places.get(row["id"]), self._held.get(row["id"])
        if held and not self._options.replace:
            row = _completed(row, record, held)
        if twin and not is_yelps and _changes(twin, row):
            self._refused[folded(row["name"])][row["address"] + row["city"]] = row | {"id": None}
            raise RowError("another place in this import has its id, or its name and no id")
        # A place may be renamed, or move down the street, but not both at once.
        changes = _changes(held, row) if held and not is_yelps else []
        if len(changes) > 1:
            raise RowError("another place has its id already; give these files a --source")
        if "city" in changes and not self._options.replace:
            raise RowError(
                "its id is held in another city; give these files a --source, "
                "or --replace to correct the city"
            )
        if held and row["hours"] is None:
            # They may have come from a file of their own.
            row["hours"] = held["hours"]
        row["hours"] = row["hours"] or UNKNOWN_WEEK
        self.places[row["id"]] = self._named[folded(row["name"])][row["id"]] = row
        self._wanted.add(row["id"])
        return int(row["id"])

    def add_from_review(self, review: Row, layout: Layout) -> int:
        """For a table with a place and a review on each row."""
        record = {field: value for field, value in review.items() if field not in _OF_THE_REVIEW}
        if layout.refers_by_name:
            name = _reference(record)
            record["city"] = values.line(record, "city") or self._options.city
            parts = filter(None, (name, *(values.line(record, field) for field in _WHERE)))
            known = _sole(_at(record, self._named[folded(name)].values()))
            record["place_id"] = known["source_id"] if known else ", ".join(parts)
        return self.add(record, layout.is_yelps)

    def place_of(self, record: Row) -> int:
        """By its id, or else by its name."""
        reference = _reference(record)
        place_id = _fingerprint(self._options.source, reference)
        if place_id in self._wanted and not (self._refused and folded(reference) in self._refused):
            return place_id
        name = folded(reference)
        held = (row for row in self._named.get(name, {}).values() if row["id"] in self._wanted)
        namesakes = [*held, *self._refused.get(name, {}).values()]
        meant = _sole(_at(record, namesakes) if len(namesakes) > 1 else namesakes)
        if not meant or meant["id"] is None:
            self._missed.add(reference)
            raise SkipError(NO_SUCH_PLACE)
        return int(meant["id"])


def _reference(record: Row) -> str:
    field = "place_id" if "place_id" in record else "name"
    if reference := values.identifier(record, field):
        return reference
    raise RowError(f"{field} is empty")


def _at(record: Row, rows: Iterable[Row]) -> list[Row]:
    """Those at the record's address and in its city, as far as it has such fields."""
    stated = {field: folded(values.line(record, field)) for field in _WHERE if field in record}
    return [row for row in rows if all(folded(row[f]) == value for f, value in stated.items())]


def _sole(rows: list[Row]) -> Row | None:
    if len(rows) > 1:
        raise RowError(AMBIGUOUS)
    return next(iter(rows), None)


def _changes(before: Row, row: Row) -> list[str]:
    return [name for name in _IDENTITY if folded(before[name]) != folded(row[name])]


def _completed(row: Row, record: Row, held: Row) -> Row:
    """A file with fewer columns adds to what is held, and erases nothing."""
    unstated = (name for name, fields in _STATED_BY.items() if record.keys().isdisjoint(fields))
    kept = {name: held[name] for name in unstated if not row[name] or name == "name"}
    features = {} if "attributes" in record else held["features"]
    features = {name: has_it for name, has_it in features.items() if name not in record}
    return row | kept | {"features": features | row["features"]}
