"""One region's star ratings, as arrays."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_matrix

from db.catalogue import ReviewText
from nlp.words import Flags, Floats, Integers


@dataclass(frozen=True, slots=True)
class Ratings:
    """The arrays have an entry for each rating. Reviewers and places are given by position."""

    names: list[str]
    place_ids: Integers
    reviewers: Integers
    places: Integers
    stars: Floats
    # 0 without a date.
    days: Integers

    @classmethod
    def of(cls, place_ids: Sequence[int], reviews: Sequence[Sequence[ReviewText]]) -> "Ratings":
        """From each place's reviews. A reviewer's later rating replaces their earlier one."""
        numbers: dict[str, int] = {}
        latest = {
            (numbers.setdefault(review.reviewer, len(numbers)), place): (review.stars, review.date)
            for place, own in enumerate(reviews)
            for review in sorted(own, key=lambda review: review.date or dt.date.min)
            if review.reviewer and review.stars
        }
        reviewers, places = np.array(list(latest), int).reshape(-1, 2).T
        stars = np.array([stars for stars, _ in latest.values()], np.float32)
        days = np.array([date.toordinal() if date else 0 for _, date in latest.values()], int)
        return cls(list(numbers), np.array(place_ids, np.int64), reviewers, places, stars, days)

    def only(self, kept: Flags) -> "Ratings":
        return replace(
            self,
            reviewers=self.reviewers[kept],
            places=self.places[kept],
            stars=self.stars[kept],
            days=self.days[kept],
        )

    @property
    def per_reviewer(self) -> Integers:
        return np.bincount(self.reviewers, minlength=len(self.names))

    @property
    def per_place(self) -> Integers:
        return np.bincount(self.places, minlength=len(self.place_ids))

    def matrix(self, values: Floats) -> csr_matrix:
        """Reviewers by places, with a value for each rating."""
        shape = (len(self.names), len(self.place_ids))
        return csr_matrix((values, (self.reviewers, self.places)), shape, dtype=np.float32)
