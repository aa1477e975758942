"""Labelled texts, and the one interface that every candidate predictor has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from nlp.words import Floats, Integers


@dataclass(frozen=True, slots=True)
class Examples:
    texts: Sequence[str]
    # Positions in `classes`.
    labels: Integers
    classes: Sequence[str]
    # For a kind of vote: the counts of every kind, which one is meant, and how many are enough.
    votes: Integers | None = None
    kind: int = 0
    enough: int = 0

    def __len__(self) -> int:
        return len(self.texts)

    def only(self, rows: Integers) -> "Examples":
        votes = None if self.votes is None else self.votes[rows]
        return replace(
            self, texts=[self.texts[n] for n in rows], labels=self.labels[rows], votes=votes
        )


# For each text, a score for each class. Higher is likelier.
Scorer = Callable[[Sequence[str]], Floats]
Candidate = Callable[[Examples], Scorer]
