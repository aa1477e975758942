"""Fit the predictors. The head learns from scores of texts that the scorers have not seen."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression, Ridge, SGDClassifier
from sklearn.preprocessing import StandardScaler

from nlp.predictors.features import Weighting, hashed, layout
from nlp.predictors.model import Stack
from nlp.token_table import TokenTable
from nlp.words import Flags, Floats, Integers, Words

FOLDS = 5
# From this many texts on, one in ten is enough for the head, and one fit is enough for the rest.
PLENTY, HEADS_SHARE = 50_000, 10
STEPS, EPOCHS = 200_000, (4, 30)
GRADE_REGULARISATION, VOTE_REGULARISATION = 1.5, 5.0
MEANING_WEIGHT, LAYOUT_WEIGHT = 0.8, 0.1
FEWEST_OF_A_KIND = 5
NEVER = -30.0


def fit_grades(texts: Sequence[str], grades: Integers, count: int) -> Stack:
    """For classes numbered from 0 to `count` - 1, such as stars, whose order means something."""
    weighting, words = _weighted(texts)

    def fit(rows: Flags) -> Floats:
        # "Above this grade?" among all texts, and again among its neighbours, who are hard to part.
        weights = []
        for grade in range(count - 1):
            near = rows & np.isin(grades, (grade, grade + 1))
            weights += [
                _separating(words, grades > grade, among) for among in (rows, near)[: count - 1]
            ]
        return np.column_stack(weights)

    by_word, scores, rows = _scored_unseen(words, fit)
    head = np.zeros((scores.shape[1] + layout([""]).shape[1] + 1, count))
    head[-1] = NEVER
    inputs = np.hstack([scores, layout([texts[n] for n in rows])])
    head[:, np.unique(grades[rows])] = _head(
        inputs, grades[rows], LogisticRegression(C=0.1, max_iter=300)
    )
    return Stack(weighting, by_word, np.zeros((0, by_word.shape[1])), head[:-1], head[-1])


def fit_votes(texts: Sequence[str], votes: Integers, enough: int, table: TokenTable) -> Stack:
    """`votes` has a column of counts for each kind. Each helps to predict the others."""
    (weighting, words), layouts = _weighted(texts, with_habits=True), layout(texts)
    meanings = MEANING_WEIGHT * table.embed(Words.of(texts))
    scaled = LAYOUT_WEIGHT * StandardScaler().fit_transform(layouts)
    design = hstack([words, csr_array(meanings), csr_array(scaled)], "csr")
    text_columns = words.shape[1] + meanings.shape[1]

    def fit(rows: Flags) -> Floats:
        ridge = Ridge(VOTE_REGULARISATION, solver="sparse_cg", tol=1e-3)
        weights: Floats = ridge.fit(design[rows], np.log1p(votes[rows])).coef_.T
        # The layout is here so that words need not stand in for length. The head weighs it afresh.
        weights[text_columns:] = 0
        return weights

    weights, scores, rows = _scored_unseen(design, fit)
    inputs = np.hstack([scores, layouts[rows]])
    head = np.full((inputs.shape[1] + 1, votes.shape[1]), np.nan)
    for kind, voted in enumerate((votes[rows] >= enough).T):
        if FEWEST_OF_A_KIND <= voted.sum() <= len(voted) - FEWEST_OF_A_KIND:
            head[:, kind] = _head(
                inputs, voted, LogisticRegression(C=0.05, class_weight="balanced")
            )[:, 1]
            # Balancing taught it that both outcomes are as likely, which they are not.
            head[-1, kind] += np.log(voted.mean() / (1 - voted.mean()))
    by_word, by_meaning, _ = np.split(weights.astype(np.float32), [words.shape[1], text_columns])
    return Stack(weighting, by_word, MEANING_WEIGHT * by_meaning, head[:-1], head[-1])


def _weighted(texts: Sequence[str], with_habits: bool = False) -> tuple[Weighting, csr_array]:
    buckets = hashed(texts, with_habits)
    weighting = Weighting.fitted(buckets, fewest=3 if len(texts) >= PLENTY else 2)
    return weighting, weighting.of(buckets)


def _separating(words: csr_array, labels: Flags, rows: Flags) -> Floats:
    if len(set(labels[rows])) < 2:
        return np.zeros(words.shape[1], np.float32)
    count = int(rows.sum())
    model = SGDClassifier(
        "modified_huber",
        alpha=GRADE_REGULARISATION / count,
        max_iter=int(np.clip(STEPS // count, *EPOCHS)),
        tol=None,
        average=count,
        random_state=0,
    )
    # Sparse rows are slow to copy, and leaving out a tenth is not worth the memory.
    weights: Floats = (
        model.fit(words, labels, sample_weight=rows * np.float32(1))
        if count > PLENTY and rows.mean() > 0.8
        else model.fit(words[rows], labels[rows])
    ).coef_[0]
    return weights


def _scored_unseen(
    design: csr_array, fit: Callable[[Flags], Floats]
) -> tuple[Floats, Floats, Integers]:
    """The final weights, and scores for some rows from weights that were fitted without them."""
    lots = np.random.default_rng(0).permutation(design.shape[0])
    if len(lots) >= PLENTY:
        rows = np.flatnonzero(lots % HEADS_SHARE == 0)
        weights = fit(lots % HEADS_SHARE > 0)
        return weights, design[rows] @ weights, rows
    folds = [np.flatnonzero(lots % FOLDS == fold) for fold in range(FOLDS)]
    scores = [design[rows] @ fit(lots % FOLDS != fold) for fold, rows in enumerate(folds)]
    return fit(lots >= 0), np.vstack(scores), np.concatenate(folds)


def _head(inputs: Floats, labels: Integers | Flags, model: LogisticRegression) -> Floats:
    """A column for each class, whose last row is its bias."""
    scaler = StandardScaler().fit(inputs)
    model.fit(scaler.transform(inputs), labels)
    weights = model.coef_.T / scaler.scale_[:, None]
    head: Floats = np.vstack([weights, model.intercept_ - scaler.mean_ @ weights])
    return np.hstack([0 * head, head]) if head.shape[1] == 1 else head
