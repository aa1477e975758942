"""Settle where to look, and ask the diner when that is in doubt."""

from collections.abc import Sequence

from bot.reply import CannotProceedError, Line, Reply, in_rows
from bot.turn import Turn
from bot.wording import phrases
from index.geography import Position
from index.manifest import City
from index.search import CITY_REACH_KM
from nlp.question.request import Request
from nlp.question.sheet import name_key

CITIES_OFFERED = 4


def home_cities(turn: Turn) -> tuple[str, ...]:
    """The diner's home city, if they have one and it is still covered."""
    return tuple(key for key in turn.profile.cities if key in turn.guide.cities)


def placed(turn: Turn, request: Request, notes: Sequence[str] = ()) -> Request:
    """The request with somewhere to look. Failing that, the diner is asked where."""
    guide, origin = turn.guide, turn.origin
    request = request.but(cities=tuple(key for key in request.cities if key in guide.cities))
    covered = guide.covered_cities(origin if request.radius_km else None)
    if request.radius_km and origin is None:
        text = "Share your location and I'll look nearby, or name a city."
        reply = ask_for_city(turn, request, [*notes, text])
        turn.state.request = request
        raise CannotProceedError(reply)
    if request.radius_km and (covered[0][1] or float("inf")) > request.radius_km + CITY_REACH_KM:
        texts = [*notes, "I have no data near you."]
        raise CannotProceedError(ask_for_city(turn, request, texts, origin))
    if request.has_place:
        return request
    if home_cities(turn) or len(covered) == 1:
        return request.but(cities=home_cities(turn) or (covered[0][0].key,))
    raise CannotProceedError(ask_for_city(turn, request, [*notes, "Which city?"]))


def ask_for_city(
    turn: Turn,
    request: Request,
    texts: Sequence[str],
    near: Position | None = None,
    offered: Sequence[str] = (),
) -> Reply:
    """The request is kept without a place, so that the next message need only name one."""
    request = request.but(cities=(), district=None, radius_km=None)
    turn.show([])
    lines = [Line(text) for text in (*turn.keep(request), *texts)]
    if not offered:
        covered = turn.guide.covered_cities(near)
        # The largest city of the nearest region is likelier to help than a fourth village.
        nearby = [pair for pair in covered if pair[0].region == covered[0][0].region]
        largest = max(nearby, key=lambda pair: pair[0].places)
        in_order = dict.fromkeys([*covered[: CITIES_OFFERED - 1], largest, *covered])
        cities = list(in_order)[:CITIES_OFFERED]
        offered = [city.key for city, _ in cities]
        names = [c.name if km is None else f"{c.name}, {phrases.distance(km)}" for c, km in cities]
        opening = "The nearest I cover" if near else "Among those I cover"
        lines.append(Line(f"{opening}: {'; '.join(names)}."))
    buttons = [turn.button_for(key, request.but(cities=(key,))) for key in offered]
    return Reply(lines, in_rows(buttons), request=request)


def too_thin(turn: Turn, city: City) -> tuple[str, Position | None]:
    # A stray place is often filed under the wrong city, so the gazetteer knows better where it is.
    towns = turn.guide.vocabulary.towns_named(name_key(city.name))
    positions = ((town.latitude, town.longitude) for town in towns if town.state == city.state)
    text = f"I have no data for {city.name}, beyond {phrases.counted(city.places, 'place')}."
    return text, next(positions, city.position)


def likeliest(turn: Turn, keys: list[str]) -> list[str]:
    """Of cities that share a name, those that are covered, and near the last search if any is."""
    cities = turn.guide.cities
    regions = {cities[key].region for key in turn.state.request.cities if key in cities}
    covered = [key for key in keys if cities[key].covered] or keys
    return [key for key in covered if cities[key].region in regions] or covered
