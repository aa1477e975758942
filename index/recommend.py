"""Recommend places: to a diner from their favourites, and to a reviewer from the stored lists."""

from collections.abc import Mapping, Sequence

import numpy as np

from db.catalogue import Place, fingerprint
from db.errors import DataError
from index.guide import Guide
from index.matching import Matching
from index.ranking import Ranking
from index.region import standardised

# Against a place's own merit. Reviews' wording speaks for places that few people have rated.
RATINGS, WORDING = 1.0, 0.7


def by_taste(matching: Matching, ranking: Ranking, favourites: Mapping[int, str]) -> Ranking:
    """Raise the places that are like the favourites (names by id), and leave those out."""
    guide, region, liked = matching.guide, matching.region, list(favourites)
    homes = [guide.find(place_id) for place_id in liked]
    brands = {home.brands[position] for home, position in homes}
    is_new = np.array([region.brands[n] not in brands for n in ranking.positions], bool)
    positions = ranking.positions[is_new]
    appeal = guide.taste.appeal(liked, [region.places[n].id for n in positions])
    alike = (
        np.array([home.place_vectors[n] for home, n in homes]) @ region.place_vectors[positions].T
    )
    taste = RATINGS * standardised(appeal.sum(axis=0)) + WORDING * standardised(alike.sum(axis=0))
    pulls = (standardised(appeal.ravel()) + standardised(alike.ravel())).reshape(appeal.shape)
    reasons = (favourites[liked[n]] for n in pulls.argmax(axis=0).tolist())
    because = dict(zip(positions.tolist(), reasons, strict=True))
    return Ranking(positions, ranking.scores[is_new] + taste, ranking.closest, because)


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
