"""Turn a question into an answer: settle the city, search, and say what was found."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.follow_ups import next_request, without
from bot.reply import PRIVATE_ONLY, Button, Line, Reply, Style, Verb, in_rows
from bot.turn import Turn
from bot.wording import phrases
from bot.wording.cards import card
from index.geography import Position
from index.manifest import City
from index.results import Answer
from index.search import CITY_REACH_KM, search
from nlp.dishes import listed_dishes
from nlp.question.parser import Question
from nlp.question.request import Food, Request
from nlp.question.sheet import name_key

CITIES_OFFERED = 4
WIDER = 3
DEEPEST_OFFSET = 100_000


Respond = Callable[[Turn, Request, list[str]], Reply]


def find(
    turn: Turn, question: Question, respond: Respond | None = None, afresh: bool = False
) -> Reply:
    """Settle the request, and hand it with its notes to `respond`, which by default searches."""
    guide, last = turn.guide, turn.state.request
    if turn.state.origin is None:
        # The diner was asked for a location, and typed something instead.
        last = last.but(radius_km=None)
    choices = [_likeliest(turn, keys) for keys in question.locations.cities]
    named = [guide.cities[key] for keys in choices for key in keys]
    # A postcode names its own few places, however few its city has.
    cities = [city for city in named if city.covered or question.request.district]
    said = question.request.but(cities=tuple(dict.fromkeys(city.key for city in cities)))
    if cities:
        said = said.but(radius_km=None)
    shown = [guide.find(place) for place in turn.state.shown if guide.city_of(place)]
    prices = [price for region, position in shown if (price := region.places[position].price)]
    request, notes = next_request(last, question, said, prices, afresh)

    gaps: list[tuple[str, Position | None]] = [
        (f"I have no data for {name}.", town and (town.latitude, town.longitude))
        for name, town in question.locations.missing
    ]
    if not cities:
        gaps += [_too_thin(turn, city) for city in named]
    if gaps and not cities:
        return ask_for_city(turn, request, [*notes, *(text for text, _ in gaps)], gaps[0][1])
    for keys in choices:
        if len(keys) > 1:
            return ask_for_city(turn, request, [*notes, "Which one do you mean?"], offered=keys)
    notes += [text for text, _ in gaps]
    if respond:
        return respond(turn, request, notes)
    reply = answer(turn, request, notes=notes)
    is_carried_over = request.diets and not said.diets and (said.cuisines or said.dishes)
    if is_carried_over and reply.picks:
        label = f"Without {phrases.listed(phrases.diet_labels(request))}"
        reply = replace(
            reply, buttons=[*reply.buttons, [_ask(turn, label, without(request, "diets"))]]
        )
    return reply


def answer(turn: Turn, request: Request, offset: int = 0, notes: Sequence[str] = ()) -> Reply:
    saved = {}
    if request.for_me:
        if not turn.diner.is_alone:
            return PRIVATE_ONLY
        homes = {f.place_id: (f.name, turn.guide.city_of(f.place_id)) for f in turn.favourites()}
        saved = {place_id: name for place_id, (name, city) in homes.items() if city}
        cities = [city.key for _, city in homes.values() if city]
        if not saved:
            return Reply.saying("Save a place or two that you like, and I'll find more like them.")
        request = request if request.has_place else request.but(cities=(cities[0],))
    request, refusal = placed(turn, request, notes)
    if refusal:
        return refusal
    offset = min(offset, DEEPEST_OFFSET)
    found = search(turn.guide, request, turn.state.origin, offset, turn.limit, saved)
    if not found.picks and not offset and (plainer := _plainer_dish(turn, request)):
        note = f"No review there speaks well of {request.dishes[0].label}."
        return answer(turn, plainer, notes=[*notes, note])
    if not found.picks and offset:
        return Reply.saying("That's all I have for this search.", brief=True)
    return _present(turn, found, notes)


def placed(turn: Turn, request: Request, notes: Sequence[str] = ()) -> tuple[Request, Reply | None]:
    """The request with somewhere to look, or else the reply that asks where."""
    guide, origin = turn.guide, turn.state.origin
    request = request.but(cities=tuple(key for key in request.cities if key in guide.cities))
    covered = guide.covered_cities(origin if request.radius_km else None)
    if request.radius_km and origin is None:
        text = "Share your location and I'll look nearby, or name a city."
        reply = ask_for_city(turn, request, [*notes, text])
        turn.state.request = request
        return request, reply
    if request.radius_km and (covered[0][1] or float("inf")) > request.radius_km + CITY_REACH_KM:
        return request, ask_for_city(turn, request, [*notes, "I have no data near you."], origin)
    if request.has_place:
        return request, None
    if len(covered) == 1:
        return request.but(cities=(covered[0][0].key,)), None
    return request, ask_for_city(turn, request, [*notes, "Which city?"])


def _present(turn: Turn, found: Answer, notes: Sequence[str] = ()) -> Reply:
    request, state = found.request, turn.state
    state.offset, state.focus = found.offset, None
    notes = [*turn.keep(request), *notes]
    state.shown = [pick.place.id for pick in found.picks]
    lines = [Line(phrases.understood(request), Style.HEADING), *map(Line, notes)]
    if not found.picks:
        return _nothing_fits(turn, found, lines)
    if found.unmentioned:
        lines.append(Line(f"No review there mentions “{' '.join(found.unmentioned)}”."))
    buttons: list[Sequence[Button]] = []
    set_apart = False
    for number, pick in enumerate(found.picks, found.offset + 1):
        if not pick.confirmed and not set_apart:
            set_apart = True
            needs = phrases.listed(phrases.diet_labels(request))
            which = "No place here is confirmed" if number == 1 else "No more places are confirmed"
            lines += [Line(), Line(f"{which} for {needs}. These fit the rest, so ask them first:")]
        lines += [Line(), *card(pick, number)]
        buttons.append(place_buttons(pick.place.id, f"{number}. "))
    footer = [phrases.diet_small_print(request)] if request.diets else []
    if request.when and not request.when.meal:
        footer.append(phrases.age_of_data(turn.guide.manifest.newest_review))
    lines += [Line(), Line(" ".join(footer), Style.ASIDE)] if footer else []
    pages = [("Back", max(0, found.offset - turn.limit))] if found.offset else []
    pages += [("More", found.offset + len(found.picks))] if found.has_more else []
    if pages:
        token = turn.token_for(request)
        buttons.append([Button.to(label, Verb.PAGE, token, offset) for label, offset in pages])
    return Reply(lines, buttons, request=request, picks=found.picks)


def place_buttons(place_id: int, prefix: str = "") -> list[Button]:
    verbs = (Verb.DETAILS, Verb.MAP, Verb.SAVE)
    return [Button.to(f"{prefix}{verb.title()}", verb, place_id) for verb in verbs]


def ask_for_city(
    turn: Turn,
    request: Request,
    texts: Sequence[str],
    near: Position | None = None,
    offered: Sequence[str] = (),
) -> Reply:
    """The request is kept without a place, so that the next message need only name one."""
    request = request.but(cities=(), district=None, radius_km=None)
    turn.state.shown = []
    lines = [Line(text) for text in (*turn.keep(request), *texts)]
    if not offered:
        covered = turn.guide.covered_cities(near)
        # The largest city of the nearest region is likelier to help than a fourth village.
        nearby = [pair for pair in covered if pair[0].region == covered[0][0].region]
        largest = max(nearby, key=lambda pair: pair[0].places)
        cities = list(dict.fromkeys([*covered[: CITIES_OFFERED - 1], largest, *covered]))[
            :CITIES_OFFERED
        ]
        offered = [city.key for city, _ in cities]
        names = [c.name if km is None else f"{c.name}, {phrases.distance(km)}" for c, km in cities]
        opening = "The nearest I cover" if near else "Among those I cover"
        lines.append(Line(f"{opening}: {'; '.join(names)}."))
    buttons = [_ask(turn, key, request.but(cities=(key,))) for key in offered]
    return Reply(lines, in_rows(buttons), request=request)


def _too_thin(turn: Turn, city: City) -> tuple[str, Position | None]:
    # A stray place is often filed under the wrong city, so the gazetteer knows better where it is.
    towns = turn.guide.vocabulary.towns_named(name_key(city.name))
    positions = ((town.latitude, town.longitude) for town in towns if town.state == city.state)
    text = f"I have no data for {city.name}, beyond {phrases.counted(city.places, 'place')}."
    return text, next(positions, city.position)


def _likeliest(turn: Turn, keys: list[str]) -> list[str]:
    """Of cities that share a name, those that are covered, and near the last search if any is."""
    cities = turn.guide.cities
    regions = {cities[key].region for key in turn.state.request.cities if key in cities}
    covered = [key for key in keys if cities[key].covered] or keys
    return [key for key in covered if cities[key].region in regions] or covered


def _plainer_dish(turn: Turn, request: Request) -> Request | None:
    """Tacos, where nobody has lobster tacos."""
    if len(request.dishes) != 1 or request.dishes[0].terms in listed_dishes():
        return None
    terms = request.dishes[0].terms
    for first in range(1, len(terms)):
        if label := turn.guide.vocabulary.dishes.get(" ".join(terms[first:])):
            plainer = request.but(dishes=(Food(label=label, terms=terms[first:]),))
            return (
                plainer if search(turn.guide, plainer, turn.state.origin, limit=1).picks else None
            )
    return None


def _nothing_fits(turn: Turn, found: Answer, lines: list[Line]) -> Reply:
    request = found.request
    labels = phrases.limit_labels(request) | {"district": phrases.where(request)}
    loosenable = [name for name in found.blockers if name not in ("diets", "radius_km")]
    if "diets" in found.blockers:
        reason = f"Reports on {labels['diets']} are mostly bad at every place that fits the rest."
    elif "radius_km" in found.blockers:
        reason = "Nothing that close fits."
    elif found.blockers == ("topic",):
        reason = f"No review there mentions {labels['topic']}."
    elif loosenable:
        culprits = phrases.listed((labels[name] for name in loosenable), "or")
        reason = f"Nothing fits all of that. Without {culprits}, something would."
    elif request.for_me:
        reason = "Nothing fits that you have not already saved."
    else:
        reason = "Nothing fits, even with any one need left out."
    if not loosenable:
        loosenable = [name for name in labels if name not in ("diets", "aspects", "district")]
    buttons = [_ask(turn, f"Drop {labels[name]}", without(request, name)) for name in loosenable]
    if request.radius_km:
        wider = request.but(radius_km=WIDER * request.radius_km)
        buttons.append(_ask(turn, "Look farther", wider))
    elif len(request.cities) == 1:
        nearby = turn.guide.covered_cities(turn.guide.cities[request.cities[0]].position)
        for city, _ in [pair for pair in nearby if 0 < (pair[1] or 0) < CITY_REACH_KM][:2]:
            there = request.but(cities=(city.key,), district=None)
            buttons.append(_ask(turn, f"Try {city.name}", there))
    return Reply([*lines, Line(reason)], in_rows(buttons), request=request)


def _ask(turn: Turn, label: str, request: Request) -> Button:
    return Button.to(label, Verb.ASK, turn.token_for(request))
