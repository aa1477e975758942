"""The places' side of a region's taste models, into which any diner can be folded at once."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from db.errors import DataError
from nlp.words import Floats, Integers

CONFIDENCE = 20.0
USUAL_RATINGS, BUSY_REVIEWER, POPULAR_PLACE = 15, -0.15, -0.45
REVIEWER_SHRINKAGE, STAR_REGULARISATION = 6, 20
_TUNING = "tuning.json"


class Tuning(BaseModel, frozen=True):
    """The settings of implicit-feedback ALS."""

    rank: int = Field(default=128, ge=1)
    # For a region with 40 ratings a place. Sparser ones get less, or nothing would be left of them.
    regularisation: float = Field(default=130, gt=0)
    iterations: int = Field(default=15, ge=1)

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        (folder / _TUNING).write_text(self.model_dump_json(), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Tuning":
        """What `goodfork tune` found, or else the defaults."""
        file = folder / _TUNING
        try:
            return cls.model_validate_json(file.read_bytes()) if file.exists() else cls()
        except ValidationError:
            raise DataError(f"{file} is damaged. Delete it, or run `goodfork tune`.") from None


def confidence(reviewer_ratings: Integers | int, popularity: Floats) -> Floats:
    """A like says more when few people go there, and when it is one of a reviewer's few."""
    busyness = (reviewer_ratings / USUAL_RATINGS) ** BUSY_REVIEWER
    trust: Floats = 1 + CONFIDENCE * busyness * popularity**POPULAR_PLACE
    return trust


@dataclass(frozen=True)
class Taste:
    """Each array has a row for each place of the region."""

    # Of implicit-feedback ALS, which ranks.
    factors: Floats
    regularisation: float
    # Its number of ratings, over the region's average.
    popularity: Floats
    # What an average reviewer gives it, and the factors of explicit ALS, which add the rest.
    usual_stars: Floats
    star_factors: Floats

    def pulls(self, places: Integers, liked: Floats) -> Floats:
        """A row for each of a diner's places. Their sum is the diner's factors in ALS.

        `liked` is 1 for a like, and 0 for a place that the diner is known not to like.
        """
        factors = self.factors[places]
        trust = confidence(max(1, len(places)), self.popularity[places])
        normal = self._normal + factors.T @ (factors * (trust - 1)[:, None])
        return np.linalg.solve(normal, factors.T * trust * liked).T.astype(np.float32)

    def fold_in_stars(self, places: Integers, stars: Floats) -> tuple[float, Floats]:
        """The bias and the explicit factors of someone who gave these ratings."""
        surprises, factors = stars - self.usual_stars[places], self.star_factors[places]
        bias = float(surprises.sum() / (len(places) + REVIEWER_SHRINKAGE))
        normal = factors.T @ factors + STAR_REGULARISATION * np.eye(factors.shape[1])
        return bias, np.linalg.solve(normal, factors.T @ (surprises - bias))

    def stars(self, place: int, bias: float, factors: Floats | None = None) -> float:
        personal = bias + (0 if factors is None else self.star_factors[place] @ factors)
        return float(np.clip(self.usual_stars[place] + personal, 1, 5))

    @cached_property
    def _normal(self) -> Floats:
        return self.factors.T @ self.factors + self.regularisation * np.eye(self.factors.shape[1])

    def save(self, file: Path) -> None:
        np.savez(file, **{f.name: getattr(self, f.name) for f in fields(self)})

    @classmethod
    def load(cls, file: Path) -> "Taste":
        with np.load(file) as saved:
            return cls(**saved)
