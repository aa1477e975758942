"""What goodfork's own diners report, laid over a region when it is searched."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from db.diner_tables import DinerReview
from index.needs import Bearing, bearing_on
from index.results import Quote
from nlp.words import Flags, Integers

# Anyone can write one, a restaurant's owner too.
FEWEST_TO_CONFIRM = 2
ID_PREFIX = "goodfork-"


@dataclass(frozen=True, slots=True)
class DinerColumns:
    """For one need, by place. `bad` includes the incidents."""

    good: Integers
    bad: Integers
    incidents: Integers
    quotes: Mapping[tuple[int, Bearing], list[Quote]]

    @property
    def confirming(self) -> Flags:
        confirming: Flags = (self.good >= FEWEST_TO_CONFIRM) & (self.good > self.bad)
        return confirming


class DinerReports:
    def __init__(self, positions: Mapping[int, int], reviews: Iterable[DinerReview]) -> None:
        self._places = len(positions)
        self._reviews: defaultdict[int, list[DinerReview]] = defaultdict(list)
        for review in reviews:
            if review.place_id in positions:
                self._reviews[positions[review.place_id]].append(review)
        self._columns: dict[str, DinerColumns] = {}

    def of_place(self, position: int) -> list[tuple[int, Quote]]:
        """Each review's stars and whole text, newest first."""
        return [(r.stars or 0, _quote(r, r.text)) for r in self._reviews.get(position, ())]

    def columns(self, need: str) -> DinerColumns:
        if need not in self._columns:
            self._columns[need] = self._spread(need)
        return self._columns[need]

    def _spread(self, need: str) -> DinerColumns:
        counts = {bearing: np.zeros(self._places, int) for bearing in Bearing}
        quotes: defaultdict[tuple[int, Bearing], list[Quote]] = defaultdict(list)
        for position, reviews in self._reviews.items():
            for review in reviews:
                borne = [
                    (bearing, found["quote"])
                    for diet, found in review.diets.items()
                    if (
                        bearing := bearing_on(
                            need, diet, found["stance"], found["incident"], found["allergens"]
                        )
                    )
                ]
                if borne:
                    # One voice, which says the weightiest thing.
                    bearing, text = max(borne)
                    counts[bearing][position] += 1
                    quotes[position, bearing].append(_quote(review, text))
        incidents = counts[Bearing.INCIDENT]
        return DinerColumns(
            counts[Bearing.GOOD], counts[Bearing.BAD] + incidents, incidents, dict(quotes)
        )


def _quote(review: DinerReview, text: str) -> Quote:
    return Quote(ID_PREFIX + review.id, text, None, by_diner=True)
