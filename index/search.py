"""Answer a request: filter each region, rank what is left, and show a chain once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest

import numpy as np

from db.catalogue import Place
from index.geography import Position
from index.guide import Guide
from index.history import History
from index.matching import PLACE, Matching
from index.personal import Personal
from index.picks import pick_at
from index.ranking import Ranking, rank
from index.results import Answer
from nlp.question.request import Request
from nlp.resources import word_list
from nlp.words import keyword

PAGE = 3
WELL_KNOWN = 40
# A city's places lie within this distance of its middle.
CITY_REACH_KM = 40


def search(
    guide: Guide,
    request: Request,
    origin: Position | None = None,
    offset: int = 0,
    limit: int = PAGE,
    histories: Sequence[History] = (),
    as_of: int | None = None,
) -> Answer:
    """`histories` are of those who will eat, and `as_of` is the time of their first page."""
    matchings = _matchings(guide, request, origin)
    topic = guide.embed(request.topic) if request.topic else None
    personals = [Personal(matching, histories, as_of) for matching in matchings]
    rankings = [rank(m, topic, p.boost()) for m, p in zip(matchings, personals, strict=True)]
    left_out = [personal.left_out() for personal in personals]
    in_order = (row for row in _best_first(matchings, rankings) if not left_out[row[0]][0][row[1]])
    rest = (row for row in islice(in_order, offset, None) if not left_out[row[0]][1][row[1]])
    chosen = list(islice(rest, limit + 1))
    if not chosen and not offset:
        return Answer(request, blockers=_blockers(matchings))
    unmentioned = tuple(
        word for word in request.extra.split() if not _is_mentioned(word, matchings)
    )
    telling = set(request.topic.split()) - word_list("completing", "questions")
    if unmentioned and telling.issubset(unmentioned) and not request.diets:
        return Answer(request, blockers=("topic",))
    picks = (
        personals[n].explained(pick_at(matchings[n], at, rankings[n].closest.get(at)), at)
        for n, at in chosen[:limit]
    )
    held_back = sum(int((m.allowed & m.confirmed & m.harmed).sum()) for m in matchings)
    return Answer(request, tuple(picks), offset, len(chosen) > limit, (), unmentioned, held_back)


def well_known(guide: Guide, request: Request, origin: Position | None) -> list[Place]:
    """Much-reviewed places, a cuisine at a time, with no report of harm on the request's needs."""
    by_cuisine: defaultdict[tuple[str, ...], list[Place]] = defaultdict(list)
    for matching in _matchings(guide, request.but(strict=request.needs), origin):
        region = matching.region
        positions = np.flatnonzero(matching.allowed & ~matching.harmed)
        most_reviewed = positions[np.argsort(-region.reviews[positions])][:WELL_KNOWN]
        for position in {region.brands[n]: n for n in most_reviewed[::-1]}.values():
            place = region.places[position]
            by_cuisine[tuple(sorted(place.categories))].insert(0, place)
    kinds = sorted(by_cuisine.values(), key=lambda places: -(places[0].review_count or 0))
    return list(filter(None, chain.from_iterable(zip_longest(*kinds))))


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
    """(which region, position) of each place: tier by tier, and each chain's best branch."""
    if not rankings:
        return
    owners = np.concatenate([np.full(len(r.positions), n) for n, r in enumerate(rankings)])
    positions = np.concatenate([ranking.positions for ranking in rankings])
    scores = np.concatenate([ranking.scores for ranking in rankings])
    tiers = np.concatenate([m.tiers[r.positions] for m, r in zip(matchings, rankings, strict=True)])
    seen = set()
    for row in np.lexsort((-scores, tiers)):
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
        if limit.name != PLACE and matching.allowed_without(limit.name).any()
    )
    return tuple(dict.fromkeys(blocking))


def _is_mentioned(word: str, matchings: Sequence[Matching]) -> bool:
    return any(
        m.region.count_by_place(m.region.keywords.holding(keyword(word)))[m.allowed].any()
        for m in matchings
    )
