"""Read one file's dates, without ever guessing between the day and the month."""

import datetime as dt
import re
from contextlib import suppress

from dateutil import parser

from db.importing.faults import FieldError, RowError
from db.importing.values import NOTHING

MONTHS = 12
LONGEST_DATE = 60
_IN_DIGITS = re.compile(r"(?<![\d:])(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?![\d:])")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_UNLIKE = (dt.datetime(2000, 1, 1), dt.datetime(2004, 3, 2))


class UndecidedError(RowError):
    """The date can be read both ways, and no other has yet shown which is meant."""


class Dates:
    def __init__(self, day_first: bool | None) -> None:
        self.day_first = day_first
        self._latest = dt.date.today() + dt.timedelta(days=2)

    def read(self, written: str) -> dt.date | None:
        date = self._read(written)
        # Age counts back from the newest review, so one slip would age all the rest.
        if date and date > self._latest:
            raise FieldError("date", "in the past")
        return date

    def _read(self, written: str) -> dt.date | None:
        with suppress(ValueError):
            if written[4:5] == "-":
                return dt.date.fromisoformat(written[:10])
        written = written.strip()
        if written.lower() in NOTHING:
            return None
        try:
            return self._in_another_form(written[:LONGEST_DATE])
        except (ValueError, OverflowError):
            raise FieldError("date", "a day, month and year in the file's order") from None

    def _in_another_form(self, written: str) -> dt.date:
        if parts := _YEAR_FIRST.search(written):
            return dt.date(*map(int, parts.groups()))
        if parts := _IN_DIGITS.search(written):
            first, second = int(parts[1]), int(parts[2])
            if self.day_first is None and max(first, second) > MONTHS:
                self.day_first = first > MONTHS
            if self.day_first is None and first != second:
                raise UndecidedError("its date can be read both ways; give --dates")
            day, month = (first, second) if self.day_first else (second, first)
            form = "%d %m %Y" if len(parts[3]) == 4 else "%d %m %y"
            return dt.datetime.strptime(f"{day} {month} {parts[3]}", form).date()
        # The parser fills in whatever is missing, so two defaults must give one answer.
        dates = {
            parser.parse(written, default=default, ignoretz=True).date() for default in _UNLIKE
        }
        is_plain = re.search(r"[A-Za-z]{3}", written) or re.fullmatch(r"\d{8}", written)
        if len(dates) > 1 or not is_plain:
            raise ValueError(written)
        return dates.pop()
