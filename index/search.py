"""Answer a request: filter each region, rank what is left, and show a chain once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from index.geography import Position
from index.guide import Guide
from index.matching import PLACE, Matching
from index.picks import pick_at
from index.ranking import Ranking, rank
from index.recommend import by_taste
from index.results import Answer
from nlp.question.request import Request
from nlp.resources import word_list
from nlp.words import keyword

PAGE = 3
# A city's places lie within this distance of its middle.
CITY_REACH_KM = 40


def search(
    guide: Guide,
    request: Request,
    origin: Position | None = None,
    offset: int = 0,
    limit: int = PAGE,
    favourites: Mapping[int, str] | None = None,
) -> Answer:
    matchings = _matchings(guide, request, origin)
    topic = guide.embed(request.topic) if request.topic else None
    rankings = [rank(matching, topic) for matching in matchings]
    if favourites:
        rankings = [by_taste(*pair, favourites) for pair in zip(matchings, rankings, strict=True)]
    chosen = list(islice(_best_first(matchings, rankings), offset, offset + limit + 1))
    if not chosen and not offset:
        return Answer(request, blockers=_blockers(matchings))
    unmentioned = tuple(
        word for word in request.extra.split() if not _is_mentioned(word, matchings)
    )
    telling = set(request.topic.split()) - word_list("completing", "questions")
    if unmentioned and telling.issubset(unmentioned) and not request.diets:
        return Answer(request, blockers=("topic",))
    picks = (
        replace(
            pick_at(matchings[n], position, rankings[n].closest.get(position)),
            because=rankings[n].because.get(position),
        )
        for n, position in chosen[:limit]
    )
    return Answer(request, tuple(picks), offset, len(chosen) > limit, unmentioned=unmentioned)


def _matchings(guide: Guide, request: Request, origin: Position | None) -> list[Matching]:
    if origin and request.radius_km:
        reach = request.radius_km + CITY_REACH_KM
        cities = [c for c, km in guide.covered_cities(origin) if km is not None and km < reach]
    else:
        cities = [guide.cities[key] for key in request.cities if key in guide.cities]
    numbers = sorted({city.region for city in cities})
    return [Matching(guide, guide.region(number), request, origin) for number in numbers]


def _best_first(
    matchings: Sequence[Matching], rankings: Sequence[Ranking]
) -> Iterator[tuple[int, int]]:
    """(which region, position) of each place: the confirmed first, and each chain's best branch."""
    if not rankings:
        return
    owners = np.concatenate([np.full(len(r.positions), n) for n, r in enumerate(rankings)])
    positions = np.concatenate([ranking.positions for ranking in rankings])
    scores = np.concatenate([ranking.scores for ranking in rankings])
    confirmed = np.concatenate(
        [m.confirmed[r.positions] for m, r in zip(matchings, rankings, strict=True)]
    )
    seen = set()
    for row in np.lexsort((-scores, ~confirmed)):
        owner, position = int(owners[row]), int(positions[row])
        brand = matchings[owner].region.brands[position] or (owner, position)
        if brand not in seen:
            seen.add(brand)
            yield owner, position


def _blockers(matchings: Sequence[Matching]) -> tuple[str, ...]:
    blocking = (
        limit.name
        for matching in matchings
        for limit in matching.limits
        if limit.name != PLACE and matching.allowed(lifting=limit.name).any()
    )
    return tuple(dict.fromkeys(blocking))


def _is_mentioned(word: str, matchings: Sequence[Matching]) -> bool:
    return any(
        m.region.count_by_place(m.region.keywords.holding(keyword(word)))[m.allowed()].any()
        for m in matchings
    )
