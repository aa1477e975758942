"""Cross-validate candidate predictors, each on as many texts as it can learn from in its time."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score, top_k_accuracy_score
from sklearn.model_selection import ShuffleSplit, StratifiedKFold

from nlp.analyst.examples import Candidate, Examples, Scorer
from nlp.analyst.pipelines import grid
from nlp.predictors.training import fit_grades, fit_votes
from nlp.token_table import TokenTable
from nlp.words import Floats, Integers

MAJORITY, DEFAULT, GRU = "majority", "stacked", "gru"
PILOT = 400
HELD_OUT = 0.2


@dataclass(frozen=True, slots=True)
class Result:
    name: str
    # On average for a fold.
    trained_on: int
    seconds: float
    # Of the texts that each fold held out.
    labels: list[Integers]
    scores: list[Floats]

    def by_fold(self, measure: str) -> list[float]:
        return [_measured(measure, *fold) for fold in zip(self.labels, self.scores, strict=True)]

    def mean(self, measure: str) -> float:
        return float(np.mean(self.by_fold(measure)))


def measures_for(examples: Examples) -> tuple[str, ...]:
    """The first decides."""
    if examples.votes is not None:
        return "AUC", "top-1"
    return ("top-1", "top-2") if len(examples.classes) > 2 else ("top-1", "AUC")


def _measured(measure: str, labels: Integers, scores: Floats) -> float:
    if measure == "AUC":
        return float(roc_auc_score(labels, scores[:, 1] - scores[:, 0]))
    if measure == "top-1":
        return float((scores.argmax(axis=1) == labels).mean())
    return float(top_k_accuracy_score(labels, scores, k=2, labels=range(scores.shape[1])))


def candidates(embedding: Path, glove: Path | None = None) -> dict[str, Candidate]:
    return {
        MAJORITY: _majority,
        DEFAULT: partial(_stacked, embedding),
        **{recipe.name: recipe for recipe in grid()},
        GRU: partial(_gru, embedding, glove),
    }


def _majority(examples: Examples) -> Scorer:
    counts = np.bincount(examples.labels, minlength=len(examples.classes)).astype(float)
    return lambda texts: np.tile(counts, (len(texts), 1))


def _stacked(embedding: Path, examples: Examples) -> Scorer:
    """What the build fits."""
    if examples.votes is None:
        return fit_grades(examples.texts, examples.labels, len(examples.classes)).logits
    table = TokenTable.load(embedding)
    stack = fit_votes(examples.texts, examples.votes, examples.enough, table)
    return lambda texts: np.outer(stack.logits(texts, table)[:, examples.kind], [0, 1])


def _gru(embedding: Path, glove: Path | None, examples: Examples) -> Scorer:
    # torch must not be loaded beside FAISS, so only the process that runs this one imports it.
    from nlp.analyst.recurrent import fit_gru

    return fit_gru(examples, embedding, glove)


def splits(examples: Examples, folds: int, seed: int) -> Iterator[Sequence[Integers]]:
    """The rows to train on and to test on, shuffled. One fold means a random fifth held out."""
    one = ShuffleSplit(1, test_size=HELD_OUT, random_state=seed)
    splitter = one if folds == 1 else StratifiedKFold(folds, shuffle=True, random_state=seed)
    for parts in splitter.split(examples.labels, examples.labels):
        yield [np.random.default_rng(seed).permutation(rows) for rows in parts]


def trial(
    name: str, candidate: Candidate, examples: Examples, folds: int, seed: int, budget: float
) -> Result:
    """`budget` is roughly the most seconds for one fit, and again for one fold's predictions."""
    sizes, seconds, labels, scores = [], [], [], []
    most = len(examples) if name in (MAJORITY, DEFAULT) or budget == np.inf else 0
    for training, test in splits(examples, folds, seed):
        if not most:
            # The first fit also pays for imports.
            pilot = min(_timed(candidate, examples.only(training[:PILOT]))[1] for _ in range(2))
            most = max(PILOT, int(PILOT * budget / pilot))
        scorer, took = _timed(candidate, examples.only(training[:most]))
        held_out = examples.only(test[:most])
        sizes.append(len(training[:most]))
        seconds.append(took)
        labels.append(held_out.labels)
        scores.append(scorer(held_out.texts))
    return Result(name, round(np.mean(sizes)), float(np.mean(seconds)), labels, scores)


def _timed(candidate: Candidate, examples: Examples) -> tuple[Scorer, float]:
    began = time.perf_counter()
    return candidate(examples), time.perf_counter() - began
