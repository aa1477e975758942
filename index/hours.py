"""Which places are open at a time, in their own time zones and across midnight."""

import datetime as dt
from collections.abc import Sequence
from itertools import chain

import numpy as np

from db.catalogue import Place
from nlp.question.request import DAY, When
from nlp.words import Flags

WEEK = 7 * DAY


class OpeningHours:
    def __init__(self, places: Sequence[Place]) -> None:
        openings = chain.from_iterable(
            (position, day * DAY + opens, closes - opens)
            for position, place in enumerate(places)
            for day, times in enumerate(place.hours)
            for opens, closes in times or ()
        )
        self._place, self._opens, self._minutes = np.fromiter(openings, int).reshape(-1, 3).T
        self._unknown = np.array([[day is None for day in place.hours] for place in places])

    def at(self, when: When, local_now: dt.datetime | None) -> tuple[Flags, Flags]:
        """The places that are open, and those for which nobody knows."""
        is_open = np.zeros(len(self._unknown), bool)
        weekday, minute = when.day, when.minute
        if isinstance(weekday, str) or isinstance(minute, str):
            if local_now is None:
                return is_open, ~is_open
            weekday = (local_now.weekday() + (weekday == "tomorrow")) % 7
            if isinstance(minute, str):
                minute = 60 * local_now.hour + local_now.minute
        days = list(range(7)) if weekday is None else [weekday]
        for day in days:
            if minute is None:
                covers = self._opens // DAY == day
            else:
                covers = (day * DAY + minute - self._opens) % WEEK < self._minutes
            is_open[self._place[covers]] = True
        return is_open, ~is_open & np.any(self._unknown[:, days], axis=1)
