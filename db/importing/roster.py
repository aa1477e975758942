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
ID_IS_TAKEN = "another place has its id already; give these files a --source"
_WHERE = ("address", "city", "state")
_IDENTITY = ("name", "address", "city")
# What a place keeps from an earlier import, unless the record has one of these fields.
_STATED_BY = {
    name: (name,)
    for name in (
        "name",
        *_WHERE,
        "postcode",
        "latitude",
        "longitude",
        "review_count",
        "stars",
        "is_open",
    )
} | {"categories": ("cuisines",), "price": ("price", "attributes")}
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
        # The places that rows of reviews have brought.
        self._made: set[int] = set()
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
            raise RowError(ID_IS_TAKEN)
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
        """For a table with a place and a review on each row. It changes no place that is held."""
        record = {field: value for field, value in review.items() if field not in _OF_THE_REVIEW}
        record["city"] = values.line(record, "city") or self._options.city
        reference = _reference(record)
        known = self._with_id(reference)
        if layout.refers_by_name and (not known or _goes_by_name(known)):
            if known:
                where = filter(None, (values.line(record, field) for field in _WHERE))
                record["place_id"] = ", ".join([reference, *where])
            known = _sole(_at(record, self._named[folded(reference)].values()))
        elif known and not layout.refers_by_name and _is_another(record, known):
            raise RowError(ID_IS_TAKEN)
        if not known:
            self._made.add(place_id := self.add(record, layout.is_yelps))
            return place_id
        if known["id"] in self._made:
            # Such tables often give a place's facts on only one of its rows.
            row = place_row(record, self._options, layout.is_yelps)
            known |= {name: row[name] for name in _STATED_BY if known[name] in (None, "", [])}
            known["features"] = row["features"] | known["features"]
        self.places[known["id"]] = known
        return int(known["id"])

    def place_of(self, record: Row) -> int:
        """By its id, or else by its name and whatever the record says of where it is."""
        reference = _reference(record)
        meant = self._with_id(reference)
        if not meant or _goes_by_name(meant):
            name = folded(reference)
            held = (row for row in self._named.get(name, {}).values() if row["id"] in self._wanted)
            meant = _sole(_at(record, [*held, *self._refused.get(name, {}).values()]))
        if not meant or meant["id"] not in self._wanted:
            self._missed.add(reference)
            raise SkipError(NO_SUCH_PLACE)
        return int(meant["id"])

    def _with_id(self, source_id: str) -> Row | None:
        place_id = _fingerprint(self._options.source, source_id)
        return self.places.get(place_id) or self._held.get(place_id)


def _goes_by_name(row: Row) -> bool:
    return bool(row["source_id"] == row["name"])


def _is_another(record: Row, row: Row) -> bool:
    """A column called "name" or "city" may be the reviewer's, so one difference is not enough."""
    return sum(_differs(record, row, field) for field in _IDENTITY) > 1


def _differs(record: Row, row: Row, field: str) -> bool:
    stated = values.line(record, field)
    return bool(stated and row[field] and folded(stated) != folded(row[field]))


def _reference(record: Row) -> str:
    field = "place_id" if "place_id" in record else "name"
    if reference := values.identifier(record, field):
        return reference
    raise RowError(f"{field} is empty")


def _at(record: Row, rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if not any(_differs(record, row, field) for field in _WHERE)]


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
