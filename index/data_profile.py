"""Count what some places and their reviews are like."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from db.catalogue import Place
from index.review_facts import NO_REVIEWER
from nlp.predictors.model import STARS, VOTES
from nlp.resources import settings
from nlp.words import Floats, Integers

TOP = 10
CURVE_POINTS = np.linspace(0, 1, 51)
Counts = list[tuple[str, float]]


@dataclass(frozen=True, slots=True)
class DataProfile:
    places: int
    reviews: int
    cities: Counts
    categories: Counts
    features: Counts
    stars: Counts
    length_by_stars: Counts
    # The percentage of reviews with a vote of each kind. Empty if the corpus has no votes.
    votes: Counts
    # At each of CURVE_POINTS: the share of reviews that the busiest share of them accounts for.
    by_place: list[float]
    by_reviewer: list[float]


def data_profile(
    places: Sequence[tuple[Place, str]], reviews_by_region: Sequence[NDArray[np.void]]
) -> DataProfile:
    """Each place comes with its city."""

    def column(name: str) -> NDArray[np.float32]:
        return np.concatenate([reviews[name] for reviews in reviews_by_region])

    generic = set(settings("foods")["generic"])
    stars = np.floor(column("stars") + 0.5)
    characters = column("characters")
    lengths = {str(n): characters[stars == n] for n in STARS}
    is_rated = any(map(len, lengths.values()))
    votes = {kind: _known(column(kind)) for kind in VOTES}
    reviewers = column("reviewer")
    per_place = [np.bincount(reviews["place"]) for reviews in reviews_by_region]
    return DataProfile(
        places=len(places),
        reviews=len(stars),
        cities=_top(city for _, city in places),
        categories=_top(name for p, _ in places for name in p.categories if name not in generic),
        features=_top(name for p, _ in places for name, has in p.features.items() if has),
        stars=[(n, len(found)) for n, found in lengths.items() if is_rated],
        length_by_stars=[(n, round(found.mean())) for n, found in lengths.items() if len(found)],
        votes=[
            (kind, round(100 * float((found > 0).mean()), 1))
            for kind, found in votes.items()
            if len(found)
        ],
        by_place=_concentration(np.concatenate(per_place)),
        by_reviewer=_concentration(np.unique_counts(reviewers[reviewers != NO_REVIEWER]).counts),
    )


def _known(values: Floats) -> Floats:
    known: Floats = values[~np.isnan(values)]
    return known


def _top(names: Iterable[str]) -> Counts:
    return [*Counter(names).most_common(TOP)]


def _concentration(counts: Integers) -> list[float]:
    if not counts.any():
        return []
    shares: Floats = np.append(0, np.sort(counts[counts > 0])[::-1].cumsum() / counts.sum())
    curve: list[float] = (
        np.interp(CURVE_POINTS, np.linspace(0, 1, len(shares)), shares).round(3).tolist()
    )
    return curve
