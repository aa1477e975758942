"""The places' side of the taste model, into which any diner can be folded at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from index.keywords import is_among
from nlp.words import Floats, Integers

CONFIDENCE = 8.0
REGULARISATION = 30.0
_FILE = "taste.npz"


@dataclass(frozen=True, slots=True)
class Taste:
    # Ascending, with a row of each other array for each.
    place_ids: Integers
    factors: Floats
    star_biases: Floats
    mean_stars: float

    def rows(self, place_ids: Sequence[int]) -> Integers:
        """The rows of those places that the model knows."""
        wanted = np.array(place_ids, np.int64)
        return np.searchsorted(self.place_ids, wanted[is_among(wanted, self.place_ids)])

    def appeal(self, liked: Sequence[int], places: Sequence[int]) -> Floats:
        """How much each liked place (a row) speaks for each of the places (a column).

        The columns' sums are ALS's scores for a diner with these likes.
        """
        likes = self.factors[self.rows(liked)]
        normal = self.factors.T @ self.factors + (CONFIDENCE - 1) * likes.T @ likes
        normal += REGULARISATION * np.eye(len(normal))
        pulls = np.linalg.solve(normal, CONFIDENCE * likes.T).T
        return pulls @ self.factors[self.rows(places)].T

    def stars(self, reviewer_bias: float, place_id: int) -> float:
        place_bias = self.star_biases[self.rows([place_id])].sum()
        return float(np.clip(self.mean_stars + reviewer_bias + place_bias, 1, 5))

    def save(self, folder: Path) -> None:
        np.savez(
            folder / _FILE,
            place_ids=self.place_ids,
            factors=self.factors,
            star_biases=self.star_biases,
            mean_stars=self.mean_stars,
        )

    @classmethod
    def load(cls, folder: Path) -> "Taste":
        with np.load(folder / _FILE) as saved:
            mean = float(saved["mean_stars"])
            return cls(saved["place_ids"], saved["factors"], saved["star_biases"], mean)
