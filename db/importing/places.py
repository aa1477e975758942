"""Turn a record of a place into its row of the catalogue."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any

from db.catalogue import Row, fingerprint
from db.importing import values
from db.importing.faults import FieldError, RowError, SkipError
from db.importing.hours import as_mapping, hours_of
from db.importing.options import NAMES, ImportOptions

_PRICE = re.compile(r"([1-4])|([$£€₹¥])\2{0,3}")


class ElsewhereError(SkipError):
    def __init__(self, city: str) -> None:
        super().__init__("outside the chosen cities and states")
        self.city = city


def place_row(record: Row, options: ImportOptions, is_yelps: bool) -> Row:
    categories = _categories(record.get("cuisines"))
    written_address = values.text(record, "address").strip('"').splitlines()
    address = " ".join(", ".join(dict.fromkeys(written_address)).split())
    city = values.line(record, "city") or options.city
    state = values.line(record, "state") or options.state
    _check_wanted(categories, city, state, options, is_yelps)
    # Without ids, places go by their names.
    id_field = next(field for field in ("place_id", "id", "name") if field in record)
    source_id = values.identifier(record, id_field)
    if not source_id:
        raise RowError(f"{id_field} is empty")
    latitude = values.number(record, "latitude", -90, 90)
    if not city and latitude is None:
        raise RowError("it has no city; add that column, or give --city")
    attributes = dict(_attributes(record.get("attributes")))
    return {
        "id": fingerprint(options.source, source_id),
        "source": options.source,
        "source_id": source_id,
        "name": values.line(record, "name") or source_id,
        "address": address,
        "city": city,
        "state": state,
        "postcode": values.line(record, "postcode") or _postcode_ending(address),
        "latitude": latitude,
        "longitude": values.number(record, "longitude", -180, 180),
        "stars": values.stars(record),
        "review_count": values.count(record, "review_count"),
        "is_open": values.yes_or_no(record, "is_open"),
        "price": _price(record, attributes),
        "categories": categories,
        "features": dict(_features(record, attributes)),
        "hours": hours_of(record, is_yelps),
        "withdrawn": False,
    }


def _check_wanted(
    categories: Collection[str], city: str, state: str, options: ImportOptions, is_yelps: bool
) -> None:
    if is_yelps and not options.any_category:
        if not categories:
            raise SkipError("no categories")
        if not _share(categories, NAMES["places_to_eat"]):
            raise SkipError("not a place to eat")
    for group in options.without:
        if _share(categories, NAMES[group]):
            raise SkipError(f"left out as {group.replace('_', ' ')}")
    is_limited = options.only_cities or options.only_states
    if is_limited and not (
        _share([city, f"{city}, {state}"], options.only_cities)
        or _share([state], options.only_states)
    ):
        raise ElsewhereError(f"{city}, {state}".strip(", "))


def _share(names: Collection[str], others: Collection[str]) -> bool:
    return not set(map(folded, names)).isdisjoint(map(folded, others))


@lru_cache(maxsize=8192)
def folded(name: str) -> str:
    """Montréal is Montreal."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold()))) or name


def _postcode_ending(address: str) -> str:
    ending = re.search(r" (\d{5}|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})$", address)
    return ending[1] if ending else ""


def _categories(value: Any) -> list[str]:
    names = values.literal(value)
    if not isinstance(names, list):
        written = str(names or "")
        names = re.split("[;|]" if re.search("[;|]", written) else ",", written)
    stripped = (
        " ".join(str(name).encode(errors="replace").decode().replace("\0", " ").split())
        for name in names
    )
    # Categories are matched as they are spelt, and Yelp's are capitalised.
    return [name.title() if name.islower() or name.isupper() else name for name in stripped if name]


def _attributes(value: Any, parent: str = "") -> Iterator[tuple[str, str]]:
    for written_name, written in as_mapping(value, ": ").items():
        name = parent + re.sub("[^a-z]", "", str(written_name).lower())
        item = values.literal(written)
        if isinstance(item, dict) and not parent:
            yield from _attributes(item, name)
        # Python's None, spelt out, is unknown, where Yelp's own 'none' is a no.
        elif str(item) not in ("None", ""):
            yield name, str(item).lower().removesuffix(".0")


def _price(record: Row, attributes: dict[str, str]) -> int | None:
    written = values.line(record, "price").removesuffix(".0")
    if written.lower() in values.NOTHING:
        listed = (attributes.get(name, "") for name in NAMES["price"])
        return next((int(price) for price in listed if price in ("1", "2", "3", "4")), None)
    if not (band := _PRICE.fullmatch(written)):
        raise FieldError("price", "1 to 4, or $ to $$$$")
    return int(band[1]) if band[1] else len(written)


def _features(record: Row, attributes: dict[str, str]) -> Iterator[tuple[str, bool]]:
    for feature, names in NAMES["features"].items():
        # Words such as 'free' or 'full_bar' are a yes.
        known = {attributes[n] not in (*values.NO, "none") for n in names if n in attributes}
        if (stated := values.yes_or_no(record, feature)) is not None:
            yield feature, stated
        elif known:
            yield feature, True in known
