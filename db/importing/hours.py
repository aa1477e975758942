"""Read opening hours, as Yelp's releases and plain tables spell them."""

import re
from typing import Any

from db.catalogue import Row
from db.importing.columns import WEEKDAYS
from db.importing.values import literal

DAY = 24 * 60
Openings = list[list[int]]
_TIME = r"(\d\d?)(?:[:.](\d\d?))?(?::00)?\s*([ap]m)?"
_OPENING = re.compile(rf"(?<![\d:.]){_TIME}\s*(?:-|–|to)\s*{_TIME}")
_ALWAYS = [[0, DAY]]


def hours_of(record: Row) -> list[Openings | None]:
    if any(day in record for day in WEEKDAYS):
        written = [record.get(day) for day in WEEKDAYS]
    else:
        days = {
            str(day).lower(): times for day, times in as_mapping(record.get("hours"), " ").items()
        }
        # Yelp leaves out the days when a place is shut.
        written = [days.get(day) or "closed" for day in WEEKDAYS]
    week = list(map(_openings, written))
    if not any(week):
        return [None] * len(WEEKDAYS)
    if all(day == _ALWAYS for day in week):
        return week
    # Yelp writes 0:0-0:0 for a day that it does not know.
    return [None if day == _ALWAYS else day for day in week]


def as_mapping(value: Any, separator: str) -> dict[Any, Any]:
    """One release writes a mapping as a list of strings, each a name and then its value."""
    value = literal(value)
    if isinstance(value, list):
        return {name: rest for name, _, rest in (str(item).partition(separator) for item in value)}
    return value if isinstance(value, dict) else {}


def _openings(day: Any) -> Openings | None:
    written = f"{day.get('open')}-{day.get('close')}" if isinstance(day, dict) else str(day or "")
    if written.strip().lower() in ("closed", "none"):
        return []
    openings = []
    for times in _OPENING.findall(written.lower()):
        # "5-10" and "5-10pm" could mean the morning or the evening.
        if not (times[2] and times[5]) and (times[2] or times[5] or not times[1]):
            return None
        opens, closes = _minute(*times[:3]), _minute(*times[3:])
        openings.append([opens, closes if closes > opens else closes + DAY])
    return openings or None


def _minute(hour: str, minute: str, half: str) -> int:
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    return 60 * hours + int(minute or 0)
