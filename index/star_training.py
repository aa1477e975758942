"""Learn to predict a reviewer's stars for a place: shrunk biases, then explicit ALS on the rest."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import Ridge

from index.ratings import Ratings
from index.taste import REVIEWER_SHRINKAGE, STAR_REGULARISATION
from nlp.token_table import unit
from nlp.words import Floats, Integers

RANK, ROUNDS = 8, 5
PLACE_SHRINKAGE = 4
PRIOR_REGULARISATION = 5
# The middle of the scale, for a region without ratings.
NO_RATINGS = 3.0


@dataclass(frozen=True, slots=True)
class StarFit:
    usual_stars: Floats
    place_factors: Floats
    reviewer_biases: Floats
    reviewer_factors: Floats


def fit_stars(ratings: Ratings, reviewer_tastes: Floats, place_tastes: Floats) -> StarFit:
    """The tastes are the factors of implicit-feedback ALS."""
    reviewers, places, stars = ratings.reviewers, ratings.places, ratings.stars
    biases: Floats = np.zeros(len(ratings.names))
    if not len(stars):
        usual: Floats = np.full(len(ratings.place_ids), NO_RATINGS)
        return StarFit(usual, np.zeros((len(usual), RANK)), biases, np.zeros((len(biases), RANK)))
    of_places = _Means(places, place_tastes, PLACE_SHRINKAGE)
    of_reviewers = _Means(reviewers, reviewer_tastes, REVIEWER_SHRINKAGE)
    for _ in range(ROUNDS):
        usual = of_places(stars - biases[reviewers])
        biases = of_reviewers(stars - usual[places])

    rest = ratings.matrix(stars - usual[places] - biases[reviewers])
    place_factors: Floats = np.random.default_rng(0).normal(0, 0.1, (len(usual), RANK))
    # The first thing that reviewers differ in is how much they make of a good place.
    place_factors[:, 0] = usual - usual.mean()
    for _ in range(ROUNDS):
        reviewer_factors = _least_squares(rest, place_factors)
        place_factors = _least_squares(rest.T.tocsr(), reviewer_factors)
    return StarFit(usual, place_factors, biases, reviewer_factors)


class _Means:
    """Each group's mean, shrunk towards that of groups with its taste and its number of ratings."""

    def __init__(self, groups: Integers, tastes: Floats, shrinkage: float) -> None:
        self._groups, self._shrinkage = groups, shrinkage
        self._counts = np.bincount(groups, minlength=len(tastes))
        self._traits = np.column_stack([np.log1p(self._counts), unit(tastes)]).astype(np.float32)

    def __call__(self, values: Floats) -> Floats:
        counts, shrinkage = self._counts, self._shrinkage
        sums = np.bincount(self._groups, values, len(counts))
        prior = Ridge(PRIOR_REGULARISATION).fit(
            self._traits, sums / counts.clip(min=1), counts / (counts + shrinkage)
        )
        means: Floats = (sums + shrinkage * prior.predict(self._traits)) / (counts + shrinkage)
        return means


def _least_squares(values: csr_matrix, others: Floats) -> Floats:
    """For each row, the factors that best give its values from the other side's factors."""
    present = csr_matrix((np.ones(values.nnz), values.indices, values.indptr), values.shape)
    products = (others[:, :, None] * others[:, None, :]).reshape(len(others), -1)
    normals = (present @ products).reshape(-1, RANK, RANK) + STAR_REGULARISATION * np.eye(RANK)
    return np.linalg.solve(normals, (values @ others)[..., None])[..., 0]
