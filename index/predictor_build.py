"""Fit the review predictors on the corpus, where it has the labels for them."""

from pathlib import Path

import numpy as np

from db.catalogue import Catalogue
from nlp.predictors.model import STARS, STARS_FILE, VOTES, VOTES_FILE
from nlp.predictors.training import fit_grades, fit_votes
from nlp.token_table import TokenTable
from nlp.words import Integers

# What keeps the build within its time and memory.
MOST_WITH_STARS, MOST_WITH_VOTES = 300_000, 60_000
FEWEST_REVIEWS, FEWEST_OF_TWO_GRADES = 200, 10


def star_grades(stars: list[float]) -> Integers:
    """From 0 to 4. Half a star rounds up."""
    grades: Integers = np.clip((np.array(stars) + 0.5).astype(int) - 1, 0, len(STARS) - 1)
    return grades


def fit_predictors(catalogue: Catalogue, enough_votes: int, embedding: Path, folder: Path) -> None:
    texts, labels = catalogue.labelled(["stars"], MOST_WITH_STARS)
    grades = star_grades([stars for (stars,) in labels])
    if len(texts) >= FEWEST_REVIEWS and (np.bincount(grades) >= FEWEST_OF_TWO_GRADES).sum() >= 2:
        fit_grades(texts, grades, len(STARS)).save(folder / STARS_FILE)
    texts, labels = catalogue.labelled(VOTES, MOST_WITH_VOTES)
    votes = np.nan_to_num(np.array(labels, float)).astype(int)
    if len(texts) >= FEWEST_REVIEWS and (votes >= enough_votes).any():
        fit_votes(texts, votes, enough_votes, TokenTable.load(embedding)).save(folder / VOTES_FILE)
