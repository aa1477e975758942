"""A region's diet evidence, held in memory for searching."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from db.scores import PlaceDiet, ReviewDiet, SentenceDiet
from index.needs import Bearing, bearing_on
from nlp.diets import Stance
from nlp.words import Flags, Floats, Integers


@dataclass(frozen=True, slots=True)
class NeedColumns:
    """One need's rows of PlaceDiet, spread over all the places of the region."""

    good: Integers
    bad: Integers
    incidents: Integers
    listed: Flags
    # The reviewers who name a precaution in a good report.
    careful: Integers
    # NaN without evidence.
    score: Floats
    # The sentences of good reports, with the position of each one's place.
    support: list[SentenceDiet]
    support_numbers: Integers
    support_places: Integers


class DietReports:
    def __init__(
        self,
        positions: Mapping[int, int],
        places: Sequence[PlaceDiet],
        reviews: Sequence[ReviewDiet],
        sentences: Sequence[SentenceDiet],
    ) -> None:
        self._positions = positions
        self._places: defaultdict[str, list[PlaceDiet]] = defaultdict(list)
        self._reviews: defaultdict[int, list[ReviewDiet]] = defaultdict(list)
        self._good: defaultdict[str, list[tuple[SentenceDiet, ReviewDiet]]] = defaultdict(list)
        self._sorted: dict[tuple[int, str], dict[Bearing, list[ReviewDiet]]] = {}
        self._columns: dict[str, NeedColumns] = {}
        for place in places:
            self._places[place.need].append(place)
        reviews_by_key = {}
        for review in reviews:
            self._reviews[review.place_id].append(review)
            reviews_by_key[review.review_id, review.diet] = review
        for sentence in sentences:
            review = reviews_by_key[sentence.review_id, sentence.diet]
            if sentence.stance == review.stance == Stance.GOOD:
                self._good[sentence.diet].append((sentence, review))

    def of_place(self, place_id: int) -> list[ReviewDiet]:
        return self._reviews.get(place_id, [])

    def reports(self, place_id: int, need: str) -> dict[Bearing, list[ReviewDiet]]:
        if (place_id, need) not in self._sorted:
            reviews = self._reviews.get(place_id, ())
            borne = [(_bearing(need, review), review) for review in reviews]
            self._sorted[place_id, need] = {b: [r for own, r in borne if own is b] for b in Bearing}
        return self._sorted[place_id, need]

    def columns(self, need: str) -> NeedColumns:
        if need not in self._columns:
            self._columns[need] = self._spread(need)
        return self._columns[need]

    def _spread(self, need: str) -> NeedColumns:
        rows = self._places.get(need, [])
        at = [self._positions[row.place_id] for row in rows]

        def column(field: str, absent: object) -> Any:
            values = np.full(len(self._positions), absent)
            values[at] = [getattr(row, field) for row in rows]
            return values

        backing = [
            (sentence, review)
            for diet, good in self._good.items()
            if bearing_on(need, diet, Stance.GOOD, False, [need])
            for sentence, review in good
            if diet == need or _bearing(need, review)
        ]
        support = sorted((sentence for sentence, _ in backing), key=lambda found: found.sentence)
        careful = {r.voice: self._positions[r.place_id] for _, r in backing if r.precautions}
        return NeedColumns(
            good=column("good", 0),
            bad=column("bad", 0),
            incidents=column("incidents", 0),
            listed=column("listed", False),
            careful=np.bincount(np.fromiter(careful.values(), int), None, len(self._positions)),
            score=column("score", np.nan),
            support=support,
            support_numbers=np.array([sentence.sentence for sentence in support], np.int32),
            support_places=np.array([self._positions[s.place_id] for s in support], int),
        )


def _bearing(need: str, review: ReviewDiet) -> Bearing | None:
    return bearing_on(need, review.diet, review.stance, review.incident, review.allergens)
