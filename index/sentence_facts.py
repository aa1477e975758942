"""What the index knows about each sentence, besides vectors and keywords."""

import numpy as np

from nlp.aspects import ASPECTS

SENTENCES, PLACES = "sentences.npy", "places.npz"
MOOD_SCALE = 100

SENTENCE = np.dtype(
    [
        ("review", np.int32),
        # No review is longer than these can count.
        ("start", np.uint16),
        ("end", np.uint16),
        # One bit for each aspect.
        ("praise", np.uint16),
        ("blame", np.uint16),
        # From -MOOD_SCALE to MOOD_SCALE.
        ("mood", np.int8),
        ("words", np.uint8),
        # The review's, or 0.
        ("stars", np.uint8),
        # The chance that readers would vote the review useful, in hundredths; 0 if unknown.
        ("useful", np.uint8),
    ],
    align=True,
)


def aspect_bit(aspect: str) -> int:
    return 1 << list(ASPECTS).index(aspect)
