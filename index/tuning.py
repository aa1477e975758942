"""Search for the ALS settings that best foretell each reviewer's last review."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import numpy as np

from db.errors import DataError
from index.gazetteer import Gazetteer
from index.graded import graded_reviews
from index.home import Corpus
from index.ratings import Ratings
from index.regions import group_places, members_by_region
from index.taste import Tuning
from index.taste_training import train_taste
from nlp.words import Flags

REGIONS_TRIED = 3
FEWEST_RATINGS, FEWEST_HELD_OUT, MOST_HELD_OUT = 3, 30, 20_000
LEAST_STARS_OF_A_HIT = 4
LIST_LENGTH = 10


def grid(
    ranks: Sequence[int], regularisations: Sequence[float], iterations: Sequence[int]
) -> list[Tuning]:
    return [
        Tuning(rank=rank, regularisation=regularisation, iterations=rounds)
        for rank, regularisation, rounds in product(ranks, regularisations, iterations)
    ]


def held_out(ratings: Ratings, seed: int) -> Flags:
    """Each reviewer's last rating, if they have a few. Chance decides where dates do not."""
    chance = np.random.default_rng(seed).random(len(ratings.stars))
    order = np.lexsort((chance, ratings.days, ratings.reviewers))
    counts = ratings.per_reviewer
    flags = np.zeros(len(order), bool)
    flags[order[counts.cumsum()[counts >= FEWEST_RATINGS] - 1]] = True
    return flags


def trials(corpus: Corpus, tunings: Iterable[Tuning], seed: int) -> Iterator[tuple[Tuning, float]]:
    """Each tuning's NDCG@10 in the regions with the most places."""
    regions = members_by_region(group_places(corpus.catalogue.places(), Gazetteer())).values()
    splits = []
    for members in sorted(regions, key=len)[-REGIONS_TRIED:]:
        place_ids = [place.id for place, _ in members]
        ratings = Ratings.of(place_ids, graded_reviews(corpus.catalogue, place_ids, texts=False))
        hidden = held_out(ratings, seed)
        hits = hidden & (ratings.stars >= LEAST_STARS_OF_A_HIT)
        splits.append(
            (ratings.only(~hidden), ratings.only(hits & (hits.cumsum() <= MOST_HELD_OUT)))
        )
    if sum(len(test.stars) for _, test in splits) < FEWEST_HELD_OUT:
        raise DataError(
            f"Too few ratings to tune on. It takes {FEWEST_HELD_OUT} reviewers who have rated "
            f"{FEWEST_RATINGS} places and liked the last."
        )
    for tuning in tunings:
        yield tuning, float(np.mean([g for split in splits for g in _gains(*split, tuning)]))


def _gains(known: Ratings, test: Ratings, tuning: Tuning) -> Iterator[float]:
    # A place that has closed since was open when the hidden review was written.
    closed = np.zeros(len(known.place_ids), bool)
    lists = train_taste(known, tuning).best(test.reviewers, LIST_LENGTH, closed)
    for best, place in zip(lists, test.places, strict=True):
        yield float((1 / np.log2(np.flatnonzero(best == place) + 2)).sum())
