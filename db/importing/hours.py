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
_BETWEEN = re.compile(r"[\s,;&/]|and")
_ALWAYS = [[0, DAY]]
UNKNOWN_WEEK: list[Openings | None] = [None] * len(WEEKDAYS)


def hours_of(record: Row, is_yelps: bool) -> list[Openings | None] | None:
    """None if the record has no field for them."""
    if any(day in record for day in WEEKDAYS):
        written = [record.get(day) for day in WEEKDAYS]
    elif "hours" in record:
        days = {
            str(day).lower()[:3]: times for day, times in as_mapping(record["hours"], " ").items()
        }
        # Yelp leaves out the days when a place is shut.
        written = [days.get(day[:3]) or "closed" for day in WEEKDAYS]
    else:
        return None
    week = [_openings(day, is_yelps) for day in written]
    if not any(week):
        return UNKNOWN_WEEK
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


def _openings(day: Any, is_yelps: bool) -> Openings | None:
    written = f"{day.get('open')}-{day.get('close')}" if isinstance(day, dict) else str(day or "")
    written, openings = written.strip().lower(), []
    if written in ("closed", "none"):
        return []
    if _BETWEEN.sub("", _OPENING.sub("", written)).strip("[]'"):
        return None
    for hour, minute, half, end_hour, end_minute, end_half in _OPENING.findall(written):
        opens = _minute(hour, minute, half)
        closes = _minute(end_hour, end_minute, end_half)
        # "5-10pm" and "9:00-5:00" could mean the morning or the evening. Yelp's clock has 24 hours.
        is_24_hours = minute and (is_yelps or len(end_hour) == len(hour) == 2 or int(end_hour) > 12)
        is_clear = (half and end_half) or (is_24_hours and not half and not end_half)
        if (
            not is_clear
            or max(opens, closes) > DAY
            or max(int(minute or 0), int(end_minute or 0)) > 59
        ):
            return None
        openings.append([opens, closes if closes > opens else closes + DAY])
    return openings or None


def _minute(hour: str, minute: str, half: str) -> int:
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    return 60 * hours + int(minute or 0)
