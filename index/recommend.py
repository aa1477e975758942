"""Recommend places: to a diner from their favourites, and to a reviewer from the stored lists."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from db.catalogue import Place, fingerprint
from db.errors import DataError
from index.geography import Position
from index.guide import Guide
from index.picks import pick_at
from index.ranking import Ranking, rank
from index.region import standardised
from index.results import Answer
from index.search import PAGE, best_first, matchings_for
from nlp.question.request import Request

# Against a place's own merit. Reviews' wording speaks for places that few people have rated.
RATINGS, WORDING = 1.0, 0.7


def recommend(
    guide: Guide, favourites: Mapping[int, str], request: Request, origin: Position | None = None
) -> Answer:
    """Places that meet the request, and are like the favourites (names by id) but none of them."""
    liked = [place_id for place_id in favourites if guide.city_of(place_id)]
    homes = [guide.find(place_id) for place_id in liked]
    wording = np.array([region.place_vectors[position] for region, position in homes])
    brands = {region.brands[position] for region, position in homes}
    matchings = matchings_for(guide, request, origin)
    rankings, reasons = [], []
    for matching in matchings:
        region, merit = matching.region, rank(matching, None)
        is_new = np.array(
            [region.brands[position] not in brands for position in merit.positions], bool
        )
        positions = merit.positions[is_new]
        appeal = guide.taste.appeal(liked, [region.places[position].id for position in positions])
        alike = wording @ region.place_vectors[positions].T
        taste = RATINGS * standardised(appeal.sum(axis=0)) + WORDING * standardised(
            alike.sum(axis=0)
        )
        rankings.append(Ranking(positions, merit.scores[is_new] + taste))
        pull = standardised(appeal.ravel()) + standardised(alike.ravel())
        strongest = pull.reshape(appeal.shape).argmax(axis=0)
        reasons.append(dict(zip(positions.tolist(), strongest.tolist(), strict=True)))
    picks = (
        replace(pick_at(matchings[n], position), because=favourites[liked[reasons[n][position]]])
        for n, position in islice(best_first(matchings, rankings), PAGE)
    )
    return Answer(request, tuple(picks))


def for_reviewer(
    guide: Guide, reviewer: str, limit: int, predict: Sequence[str] = ()
) -> tuple[list[Place], dict[str, float | None]]:
    """The reviewer's stored list, and the stars that they would give each place in `predict`."""
    taste = guide.corpus.scores.taste_of(guide.generation, reviewer)
    if taste is None:
        raise DataError(f"No reviewer with the id {reviewer!r} has rated a place in the corpus.")
    places = [region.places[n] for region, n in map(guide.find, taste.place_ids[:limit])]
    ids = {source_id: fingerprint(guide.corpus.source, source_id) for source_id in predict}
    return places, {
        source_id: guide.taste.stars(taste.star_bias, place_id) if guide.city_of(place_id) else None
        for source_id, place_id in ids.items()
    }
