"""Turn a question into a request, and a request into an answer."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.answers import present
from bot.follow_ups import next_request, without
from bot.reply import PRIVATE_ONLY, Reply
from bot.turn import Turn
from bot.whereabouts import ask_for_city, likeliest, placed, too_thin
from bot.wording import phrases
from index.geography import Position
from index.search import search
from nlp.dishes import listed_dishes
from nlp.question.parser import Question
from nlp.question.request import Food, Request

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
    choices = [likeliest(turn, keys) for keys in question.locations.cities]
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
        gaps += [too_thin(turn, city) for city in named]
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
            reply, buttons=[*reply.buttons, [turn.button_for(label, without(request, "diets"))]]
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
    return present(turn, found, notes)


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
