"""What the analytics know about each review."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from db.catalogue import ReviewText, fingerprint
from nlp.predictors.model import VOTES

REVIEWS = "reviews.npy"
NO_REVIEWER = 0

# What is unknown is NaN.
REVIEW = np.dtype(
    [
        ("place", np.int32),
        ("reviewer", np.int64),
        ("characters", np.int32),
        *((name, np.float32) for name in ("stars", *VOTES)),
    ]
)


def review_facts(position: int, reviews: Sequence[ReviewText]) -> NDArray[np.void]:
    """Of the place at this position in its region."""
    rows = [
        (
            position,
            fingerprint(review.reviewer) if review.reviewer else NO_REVIEWER,
            len(review.text),
            *(getattr(review, name) for name in ("stars", *VOTES)),
        )
        for review in reviews
    ]
    return np.array(rows, REVIEW)
