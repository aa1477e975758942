"""Learn a region's tastes from its ratings with implicit-feedback ALS."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from db.catalogue import Row
from index.ratings import Ratings
from index.star_training import StarFit, fit_stars
from index.taste import Taste, Tuning, confidence
from nlp.words import Flags, Floats, Integers

PLACES_PER_FACTOR = 8
LIST_LENGTH = 20
LEAST_LIKED_STARS = 3
REVIEWERS_AT_ONCE = 2000
USUAL_RATINGS_A_PLACE, DENSITY = 40, 0.35
# With this many ratings a place, lists lean half as much as they can on stars and popularity.
FEW_RATINGS_A_PLACE, LEAN_ON_STARS, LEAN_ON_POPULARITY = 10, 0.5, 0.2
# From the confidence in each like, the reviewers' factors and the places'.
Factorise = Callable[[csr_matrix, Tuning], tuple[Floats, Floats]]


def factorise_here(likes: csr_matrix, tuning: Tuning) -> tuple[Floats, Floats]:
    # BLAS's threads would fight with implicit's own.
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(
            tuning.rank, tuning.regularisation, iterations=tuning.iterations, random_state=0
        )
        model.fit(likes, show_progress=False)
    return model.user_factors, model.item_factors


@dataclass(frozen=True, slots=True)
class TasteFit:
    ratings: Ratings
    taste: Taste
    reviewer_factors: Floats
    stars: StarFit

    def best(self, reviewers: Integers, count: int, closed: Flags) -> Iterator[Integers]:
        """For each reviewer, the places to recommend: open, and new to them."""
        rated = self.ratings.matrix(self.ratings.stars)
        count, taste = min(count, len(closed)), self.taste
        doubt = FEW_RATINGS_A_PLACE / (FEW_RATINGS_A_PLACE + self.ratings.per_place.mean())
        merit = LEAN_ON_STARS * taste.usual_stars + LEAN_ON_POPULARITY * np.log(taste.popularity)
        places_side = (taste.factors.T * np.exp(doubt * merit) * ~closed).astype(np.float32)
        for first in range(0, len(reviewers), REVIEWERS_AT_ONCE):
            some = reviewers[first : first + REVIEWERS_AT_ONCE]
            scores = self.reviewer_factors[some] @ places_side
            scores[rated[some].nonzero()] = 0
            places = np.argpartition(scores, -count)[:, -count:]
            scores = np.take_along_axis(scores, places, axis=1)
            for row, values in zip(places, scores, strict=True):
                yield row[np.argsort(-values)[: (values > 0).sum()]]

    def rows(self, closed: Flags) -> Iterator[Row]:
        """Of ReviewerTaste."""
        ratings, ids = self.ratings, self.ratings.place_ids
        rated = ratings.matrix(ratings.stars)
        places = ids[rated.indices].tolist()
        stars = rated.data.tolist()
        factors = self.stars.reviewer_factors.round(3).tolist()
        for n, best in enumerate(self.best(np.arange(len(ratings.names)), LIST_LENGTH, closed)):
            own = slice(*rated.indptr[n : n + 2])
            yield {
                "reviewer": ratings.names[n],
                "star_bias": float(self.stars.reviewer_biases[n]),
                "star_factors": factors[n],
                "rated": list(zip(places[own], stars[own], strict=True)),
                "place_ids": ids[best].tolist(),
            }


def train_taste(
    ratings: Ratings, tuning: Tuning, factorise: Factorise = factorise_here
) -> TasteFit:
    counts = ratings.per_place + 1
    popularity = counts / counts.mean()
    rank = int(np.clip(len(counts) // PLACES_PER_FACTOR, 1, tuning.rank))
    regularisation = tuning.regularisation * (counts.mean() / USUAL_RATINGS_A_PLACE) ** DENSITY
    tuning = tuning.model_copy(update={"rank": rank, "regularisation": regularisation})
    liked = ratings.only(ratings.stars >= LEAST_LIKED_STARS)
    trust = confidence(ratings.per_reviewer[liked.reviewers], popularity[liked.places])
    if len(trust):
        reviewers, places = factorise(liked.matrix(trust), tuning)
    else:
        reviewers = np.zeros((len(ratings.names), rank))
        places = np.zeros((len(counts), rank))
    stars = fit_stars(ratings, reviewers, places)
    taste = Taste(places, tuning.regularisation, popularity, stars.usual_stars, stars.place_factors)
    return TasteFit(ratings, taste, reviewers, stars)
