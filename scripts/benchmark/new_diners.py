"""How well a diner's first few saves foretell the other places that they like.

Reviewers with many likes are taken out of training, and then play new diners. Their home city is
that of most of their saves, and the baseline offers its most-rated places.
"""

import argparse
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from bot.startup import corpus_to_serve
from index.guide import Guide, Guides
from index.history import LEAST_LIKED_STARS, History, Opinion
from index.ratings import Ratings
from index.region import Region
from index.search import search
from index.taste import Tuning
from index.taste_training import train_taste
from nlp.question.request import Request
from scripts.settings import open_home

SAVES = (1, 3, 5)
FEWEST_LIKES, MOST_DINERS, LIST_LENGTH = 7, 1000, 10
# Most of the reviewers who could play must be left to learn from.
LARGEST_SHARE = 0.25


def ndcg(ranked: Sequence[int], relevant: Collection[int]) -> float:
    gains = 1 / np.log2(np.arange(LIST_LENGTH) + 2)
    found = sum(gain for gain, place in zip(gains, ranked, strict=False) if place in relevant)
    return float(found / gains[: len(relevant)].sum())


def withhold_diners(guide: Guide, region: Region, seed: int) -> tuple[list[list[int]], Ratings]:
    """Their likes in a random order, and the ratings on which the region is now trained."""
    place_ids = [place.id for place in region.places]
    chance = np.random.default_rng(seed)
    ratings = Ratings.of(place_ids, guide.corpus.catalogue.reviews_of(place_ids, texts=False))
    likes = ratings.only((ratings.stars >= LEAST_LIKED_STARS) & ~region.closed[ratings.places])
    able = chance.permutation(np.flatnonzero(likes.per_reviewer >= FEWEST_LIKES))
    diners = able[: min(MOST_DINERS, int(LARGEST_SHARE * len(able)))]
    rest = ratings.only(~np.isin(ratings.reviewers, diners))
    region.taste = train_taste(rest, Tuning.load(guide.corpus.folder)).taste
    return [chance.permutation(likes.places[likes.reviewers == n]).tolist() for n in diners], rest


def trials(
    guide: Guide, region: Region, diners: Sequence[list[int]], rest: Ratings, saves: int
) -> Iterator[tuple[float, float]]:
    by_popularity = np.argsort(-rest.per_place)
    for likes in diners:
        saved = likes[:saves]
        ((city, _),) = Counter(region.summaries[n].city for n in saved).most_common(1)
        offered = region.in_cities([city]) & ~region.closed & ~region.flags(saved)
        if relevant := {n for n in likes if offered[n]}:
            history = History(tuple(Opinion(region.places[n].id, "", saved=True) for n in saved))
            request = Request(cities=(city,), for_me=True)
            picks = search(guide, request, limit=LIST_LENGTH, histories=[history]).picks
            yield (
                ndcg([region.positions[pick.place.id] for pick in picks], relevant),
                ndcg(by_popularity[offered[by_popularity]][:LIST_LENGTH].tolist(), relevant),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    guide = Guides(corpus_to_serve(open_home())).current()
    region = guide.region(guide.covered_cities()[0][0].region)
    diners, rest = withhold_diners(guide, region, parser.parse_args().seed)
    print("| Saves | Diners | NDCG@10 | Popularity | Ratio |\n|---|---|---|---|---|")
    for saves in SAVES:
        if scores := list(trials(guide, region, diners, rest, saves)):
            ours, popular = np.mean(scores, axis=0)
            print(
                f"| {saves} | {len(scores)} | {ours:.3f} | {popular:.3f} | {ours / popular:.2f} |"
            )


if __name__ == "__main__":
    main()
