"""Learn tastes from the corpus's ratings with implicit-feedback ALS."""

from collections.abc import Sequence

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_array, csr_matrix
from threadpoolctl import threadpool_limits

from db.catalogue import Row
from index.taste import CONFIDENCE, REGULARISATION, Taste
from nlp.words import Floats, Integers

MOST_FACTORS = 64
PLACES_PER_FACTOR = 8
ITERATIONS = 10
LIST_LENGTH = 30
LEAST_LIKED_STARS = 3
PLACE_SHRINKAGE, REVIEWER_SHRINKAGE = 6, 6
# The middle of the scale, for a corpus without ratings.
NO_RATINGS_MEAN = 3.0


def train_taste(
    ratings: Sequence[tuple[str, int, float]], place_ids: Sequence[int], closed: Sequence[bool]
) -> tuple[Taste, list[Row]]:
    """The places' side of the model, and rows of ReviewerTaste. `place_ids` must ascend."""
    # A reviewer's later rating of a place replaces the earlier one.
    latest = {(reviewer, place): stars for reviewer, place, stars in ratings}
    numbers: dict[str, int] = {}
    reviewers = np.array([numbers.setdefault(name, len(numbers)) for name, _ in latest], int)
    ids = np.array(place_ids, np.int64)
    places = np.searchsorted(ids, np.array([place for _, place in latest], np.int64))
    stars = np.array(list(latest.values()), np.float32)
    shape = (len(numbers), len(ids))
    factors = int(np.clip(len(ids) // PLACES_PER_FACTOR, 2, MOST_FACTORS))
    if not latest:
        return Taste(ids, np.zeros((len(ids), factors)), np.zeros(len(ids)), NO_RATINGS_MEAN), []

    mean = float(stars.mean())
    reviewer_biases, place_biases = _biases(reviewers, places, stars - mean, shape)
    liked = stars >= LEAST_LIKED_STARS
    likes = csr_array((np.full(liked.sum(), CONFIDENCE), (reviewers[liked], places[liked])), shape)
    rated = csr_matrix((stars, (reviewers, places)), shape)
    # BLAS's threads would fight with implicit's own.
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(
            factors, REGULARISATION, iterations=ITERATIONS, random_state=0
        )
        model.fit(csr_matrix(likes, dtype=np.float32), show_progress=False)
        best, scores = model.recommend(
            np.arange(shape[0]),
            rated,
            min(LIST_LENGTH, len(ids)),
            filter_items=np.flatnonzero(closed).astype(np.int32),
        )
    rows = [
        {
            "reviewer": name,
            "star_bias": float(reviewer_biases[n]),
            # Rated and closed places come back too, with the lowest score, when few are left.
            "place_ids": ids[best[n][scores[n] > 0]].tolist(),
        }
        for name, n in numbers.items()
    ]
    return Taste(ids, model.item_factors, place_biases, mean), rows


def _biases(
    reviewers: Integers, places: Integers, residuals: Floats, shape: tuple[int, int]
) -> tuple[Floats, Floats]:
    """How far above the mean each reviewer rates, and each place is rated."""

    def shrunk_means(groups: Integers, values: Floats, count: int, shrinkage: float) -> Floats:
        return np.bincount(groups, values, count) / (np.bincount(groups, None, count) + shrinkage)

    by_reviewer: Floats = np.zeros(shape[0])
    for _ in range(ITERATIONS):
        by_place = shrunk_means(
            places, residuals - by_reviewer[reviewers], shape[1], PLACE_SHRINKAGE
        )
        by_reviewer = shrunk_means(
            reviewers, residuals - by_place[places], shape[0], REVIEWER_SHRINKAGE
        )
    return by_reviewer, by_place
