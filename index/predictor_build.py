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


def graded_texts(catalogue: Catalogue, most: int) -> tuple[list[str], Integers]:
    """Grades run from 0 to 4. Half a star rounds up."""
    texts, labels = catalogue.labelled(["stars"], most)
    stars = np.array([stars for (stars,) in labels])
    return texts, np.clip((stars + 0.5).astype(int) - 1, 0, len(STARS) - 1)


def voted_texts(catalogue: Catalogue, most: int) -> tuple[list[str], Integers]:
    """A column for each kind of vote."""
    texts, labels = catalogue.labelled(VOTES, most)
    return texts, np.nan_to_num(np.array(labels, float)).astype(int).reshape(-1, len(VOTES))


def fit_star_predictor(catalogue: Catalogue, folder: Path) -> None:
    texts, grades = graded_texts(catalogue, MOST_WITH_STARS)
    if len(texts) >= FEWEST_REVIEWS and (np.bincount(grades) >= FEWEST_OF_TWO_GRADES).sum() >= 2:
        fit_grades(texts, grades, len(STARS)).save(folder / STARS_FILE)


def fit_vote_predictors(
    catalogue: Catalogue, enough_votes: int, embedding: Path, folder: Path
) -> None:
    texts, votes = voted_texts(catalogue, MOST_WITH_VOTES)
    if len(texts) >= FEWEST_REVIEWS and (votes >= enough_votes).any():
        fit_votes(texts, votes, enough_votes, TokenTable.load(embedding)).save(folder / VOTES_FILE)
