"""A few linear scores of a text, and a logistic regression that turns them into chances."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax

from nlp.predictors.features import Weighting, hashed, layout
from nlp.token_table import TokenTable
from nlp.words import Floats, Words

STARS = (1, 2, 3, 4, 5)
VOTES = ("useful", "funny", "cool")
STARS_FILE, VOTES_FILE = "stars.npz", "votes.npz"
_ARRAYS = ("by_word", "by_meaning", "head", "head_biases")


@dataclass(frozen=True, slots=True)
class Stack:
    weighting: Weighting
    # A column for each score. `by_meaning` has no rows if the token table is not used.
    by_word: Floats
    by_meaning: Floats
    # From the scores, and then the layout, to a logit for each outcome.
    head: Floats
    head_biases: Floats

    def logits(self, texts: Sequence[str], table: TokenTable | None = None) -> Floats:
        """A stack for votes needs the table that it was fitted with."""
        scores = self.weighting.of(hashed(texts, with_habits=bool(table))) @ self.by_word
        if table:
            scores += table.embed(Words.of(texts)) @ self.by_meaning
        logits: Floats = np.hstack([scores, layout(texts)]) @ self.head + self.head_biases
        return logits

    def save(self, path: Path) -> None:
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        np.savez(path, columns=self.weighting.columns, rarities=self.weighting.rarities, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Stack | None":
        """None if the corpus had too few labels for it."""
        if not path.exists():
            return None
        with np.load(path) as saved:
            return cls(Weighting(saved["columns"], saved["rarities"]), *map(saved.get, _ARRAYS))


class Predictors:
    def __init__(self, folder: Path, embedding: Path) -> None:
        self._stars = Stack.load(folder / STARS_FILE)
        self._votes = Stack.load(folder / VOTES_FILE)
        self._embedding = embedding

    def stars(self, texts: Sequence[str]) -> Floats | None:
        """The chance of each of STARS."""
        return softmax(self._stars.logits(texts), axis=1) if self._stars and texts else None

    def votes(self, texts: Sequence[str]) -> Floats | None:
        """The chance of enough votes of each kind. NaN for a kind that the corpus lacks."""
        return expit(self._votes.logits(texts, self._table)) if self._votes and texts else None

    @cached_property
    def _table(self) -> TokenTable:
        return TokenTable.load(self._embedding)
