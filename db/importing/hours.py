"""Read opening hours, as Yelp's releases and plain tables spell them."""

import re
from typing import Any

from db.catalogue import Row
from db.importing.columns import WEEKDAYS
from db.importing.faults import FieldError
from db.importing.values import NOTHING, literal

DAY = 24 * 60
Openings = list[list[int]]
_TIME = r"(\d\d?)(?:[:.](\d\d?))?(?::00)?\s*([ap]m)?"
_OPENING = re.compile(rf"(?<![\d:.]){_TIME}\s*(?:-|–|to)\s*{_TIME}")
_BETWEEN = re.compile(r"[\s,;&/]|and")
_SHORT_DAYS = [day[:2] for day in WEEKDAYS]
_DAY = rf"({'|'.join(_SHORT_DAYS)})[a-z]*"
_TO, _AND = " ?(?:-|–|to) ?", " ?(?:,|&|/| and ) ?"
_SPAN = re.compile(rf"{_DAY}(?:{_TO}{_DAY})?:?")
_ENTRY = re.compile(
    rf"(?P<days>{_DAY}(?:(?:{_TO}|{_AND}){_DAY}){{0,7}}):? (?P<times>[^a-z].*|closed)"
)
# These times look the same on a 12-hour clock, so "11:00-10:00" need not mean 23 hours.
ON_EITHER_CLOCK = range(10 * 60, 13 * 60)
_ALWAYS = [[0, DAY]]
UNKNOWN_WEEK: list[Openings | None] = [None] * len(WEEKDAYS)


def hours_of(record: Row, is_yelps: bool) -> list[Openings | None] | None:
    """None if the record has no field for them."""
    if any(day in record for day in WEEKDAYS):
        written = [record.get(day) for day in WEEKDAYS]
    elif "hours" in record:
        days = _by_day(record["hours"])
        # Yelp leaves out the days when a place is shut.
        written = [days.get(day) or "closed" for day in _SHORT_DAYS]
    else:
        return None
    week = [_openings(day, is_yelps) for day in written]
    if not any(week):
        return UNKNOWN_WEEK
    if not is_yelps or all(day == _ALWAYS for day in week):
        return week
    # Yelp writes 0:0-0:0 for a day that it does not know.
    return [None if day == _ALWAYS else day for day in week]


def as_mapping(value: Any, separator: str) -> dict[Any, Any]:
    """One release writes a mapping as a list of strings, each a name and then its value."""
    value = literal(value)
    if isinstance(value, list):
        return {name: rest for name, _, rest in (str(item).partition(separator) for item in value)}
    return value if isinstance(value, dict) else {}


def _by_day(hours: Any) -> dict[str, Any]:
    """By the first letters of each day, from a mapping or from "Mon-Fri 9am-5pm; Sat 10am-2pm"."""
    entries = list(as_mapping(hours, " ").items())
    if not entries and isinstance(hours, str) and hours.strip("{}[] ").lower() not in NOTHING:
        parts = (
            _ENTRY.match(part.strip()) for part in re.split("[;|\n]", hours.strip("; ").lower())
        )
        entries = [(part["days"], part["times"]) if part else ("", "") for part in parts]
    days: dict[str, Any] = {}
    for written, times in entries:
        for part in re.split(_AND, str(written).lower()):
            if not (span := _SPAN.fullmatch(part)):
                raise FieldError("hours", "days with their times, as in Mon-Fri 09:00-17:00")
            first, last = (_SHORT_DAYS.index(day) for day in (span[1], span[2] or span[1]))
            for day in (2 * _SHORT_DAYS)[first : first + (last - first) % 7 + 1]:
                days[day] = f"{days[day]}, {times}" if day in days else times
    return days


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
        if (
            not is_yelps
            and closes <= opens
            and opens in ON_EITHER_CLOCK
            and closes in ON_EITHER_CLOCK
        ):
            is_24_hours = False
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
