"""Turn Yelp's records, as its releases spell them, into catalogue rows."""

import ast
import datetime as dt
import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from typing import Any

from db.catalogue import Row, fingerprint

SOURCE = "yelp"
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DAY = 24 * 60

_NAMES = tomllib.loads(files("db").joinpath("data/yelp.toml").read_text("utf-8"))
_PLACES_TO_EAT = {category.casefold() for category in _NAMES["places_to_eat"]}
_OPENING = re.compile(r"(\d{1,2}):(\d{1,2})\s*-\s*(\d{1,2}):(\d{1,2})")


class SkipError(Exception):
    """The record is left out on purpose. The message is the reason."""


class FieldError(ValueError):
    """A field of the record cannot be read. The message names it."""


def kind_of(record: Row) -> str | None:
    """Business, review or tip; None for users, check-ins, photos and the like."""
    if "business_id" not in record:
        return None
    if "review_id" in record:
        return "review"
    if "text" in record:
        return "tip"
    return "business" if "name" in record else None


def place_row(record: Row, source: str) -> Row:
    categories = _categories(record.get("categories"))
    if not categories:
        raise SkipError("no categories")
    if _PLACES_TO_EAT.isdisjoint(map(str.casefold, categories)):
        raise SkipError("not a place to eat")
    source_id = _id(record, "business_id")
    attributes = dict(_attributes(record.get("attributes")))
    address = ", ".join(dict.fromkeys(_text(record, "full_address").splitlines())) or _text(
        record, "address"
    )
    is_open = record.get("is_open", record.get("open"))
    prices = [str(attributes.get(name)) for name in _NAMES["price"]]
    return {
        "id": fingerprint(source, source_id),
        "source": source,
        "source_id": source_id,
        "name": " ".join(_text(record, "name").split()) or source_id,
        "address": " ".join(address.split()),
        "city": " ".join(_text(record, "city").split()),
        "state": _text(record, "state").strip(),
        "postcode": _text(record, "postal_code").strip() or _postcode_ending(address),
        "latitude": _number(record, "latitude", -90, 90),
        "longitude": _number(record, "longitude", -180, 180),
        "stars": _number(record, "stars", 0, 5) or None,
        "review_count": _count(record, "review_count"),
        "is_open": _truth(is_open),
        "price": next((int(price) for price in prices if price in ("1", "2", "3", "4")), None),
        "categories": categories,
        "features": dict(_features(attributes)),
        "hours": _hours(record.get("hours")),
        "withdrawn": False,
    }


def review_row(record: Row, source: str) -> Row:
    """A review, or a tip, which has no id and no stars."""
    place_id = _place_id(source, _id(record, "business_id"))
    text, stars = _text(record, "text"), _number(record, "stars", 0, 5) or None
    if stars is None and not text.strip():
        raise SkipError("neither text nor stars")
    reviewer, date = _text(record, "user_id") or None, _date(record)
    if "review_id" in record:
        source_id = _id(record, "review_id")
    else:
        source_id = f"tip-{fingerprint(place_id, reviewer, date, text):x}"
    votes = record["votes"] if isinstance(record.get("votes"), dict) else record
    return {
        "fingerprint": fingerprint(place_id, source_id, stars, text),
        "place_id": place_id,
        "source_id": source_id,
        "reviewer": reviewer,
        "stars": stars,
        "date": date,
        "text": text,
        "useful": _count(votes, "useful"),
        "funny": _count(votes, "funny"),
        "cool": _count(votes, "cool"),
        "withdrawn": False,
    }


_place_id = lru_cache(maxsize=2**18)(fingerprint)


def _text(record: Row, field: str) -> str:
    value = record.get(field)
    if isinstance(value, dict | list):
        raise FieldError(f"{field} is not text")
    # PostgreSQL cannot store NUL.
    return "" if value is None else str(value).replace("\0", " ")


def _id(record: Row, field: str) -> str:
    value = _text(record, field).strip()
    if not value:
        raise FieldError(f"{field} is empty")
    if value == "#NAME?":
        raise SkipError(f"{field} was turned into #NAME? by a spreadsheet")
    return value


def _number(record: Row, field: str, least: float, most: float) -> float | None:
    value = record.get(field)
    if value is None or value == "":
        return None
    try:
        number = float(value)
    except (TypeError, ValueError):
        raise FieldError(f"{field} is not a number") from None
    if not least <= number <= most:
        raise FieldError(f"{field} is not between {least} and {most}")
    return number


def _count(record: Row, field: str) -> int | None:
    # Yelp's own files hold a few votes of -1.
    number = _number(record, field, -1, 10**9)
    return None if number is None else max(0, int(number))


def _date(record: Row) -> dt.date | None:
    written = _text(record, "date")
    try:
        return dt.date.fromisoformat(written[:10]) if written else None
    except ValueError:
        raise FieldError("date is not year-month-day") from None


def _truth(value: object) -> bool | None:
    """Words such as 'free' or 'full_bar' are true. Python's None, spelt out, is unknown."""
    if str(value) in ("None", ""):
        return None
    return str(value).lower() not in ("false", "0", "0.0", "no", "none")


def _postcode_ending(address: str) -> str:
    ending = re.search(r" (\d{5}|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})$", address)
    return ending[1] if ending else ""


def _categories(value: Any) -> list[str]:
    names = value if isinstance(value, list) else str(value or "").split(",")
    return [name for name in (str(name).strip() for name in names) if name]


def _as_mapping(value: Any, separator: str) -> dict[str, Any]:
    """One release writes a mapping as a list of strings, each a name and then its value."""
    if isinstance(value, list):
        return {name: rest for name, _, rest in (str(item).partition(separator) for item in value)}
    return value if isinstance(value, dict) else {}


def _attributes(value: Any, parent: str = "") -> Iterator[tuple[str, object]]:
    for written_name, written in _as_mapping(value, ": ").items():
        name = parent + re.sub("[^a-z]", "", str(written_name).lower())
        item = _python_literal(written) if isinstance(written, str) else written
        if isinstance(item, dict) and not parent:
            yield from _attributes(item, name)
        else:
            yield name, item


@lru_cache(maxsize=4096)
def _python_literal(written: str) -> object:
    try:
        return ast.literal_eval(written)
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return written


def _features(attributes: dict[str, object]) -> Iterator[tuple[str, bool]]:
    for feature, names in _NAMES["features"].items():
        known = {_truth(attributes.get(name)) for name in names} - {None}
        if known:
            yield feature, True in known


def _hours(value: Any) -> list[list[list[int]] | None]:
    days = _as_mapping(value, " ")
    week = [_openings(days.get(day)) for day in WEEKDAYS]
    midnight_to_midnight = [[0, DAY]]
    if all(day == midnight_to_midnight for day in week):
        return list(week)
    if not any(week):
        return [None] * len(WEEKDAYS)
    # Yelp leaves out the days when a place is shut, and writes 0:0-0:0 for a day it does not know.
    return [None if day == midnight_to_midnight else day for day in week]


def _openings(day: Any) -> list[list[int]]:
    written = f"{day.get('open')}-{day.get('close')}" if isinstance(day, dict) else str(day)
    openings = []
    for times in _OPENING.findall(written):
        open_hour, open_minute, close_hour, close_minute = map(int, times)
        opens, closes = 60 * open_hour + open_minute, 60 * close_hour + close_minute
        openings.append([opens, closes if closes > opens else closes + DAY])
    return openings
