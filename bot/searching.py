"""Turn a question into a request, and a request into an answer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from bot.answers import present
from bot.follow_ups import next_request, stepped
from bot.personal.records import history_in
from bot.personal.suggestions import suggest
from bot.reply import Button, Reply, Verb, in_rows
from bot.turn import Turn
from bot.whereabouts import ask_for_city, home_cities, likeliest, placed, too_thin
from bot.wording import phrases
from index.geography import Position
from index.needs import need_label
from index.search import search
from nlp.dishes import listed_dishes
from nlp.question.parser import Question
from nlp.question.request import Food, Request

NO_MORE = "That's all I have."
NO_TASTE_YET = "I don't know your taste yet, so these are the best for anyone. Save any you like."
DEEPEST_OFFSET = 100_000

Respond = Callable[[Turn, Request, list[str]], Reply]


def find(
    turn: Turn, question: Question, respond: Respond | None = None, afresh: bool = False
) -> Reply:
    """Settle the request, and hand it with its notes to `respond`, which by default searches."""
    guide, last = turn.guide, turn.state.request
    if last.radius_km and turn.origin is None:
        # The location has expired, or was asked for and never shared.
        last = last.but(radius_km=None)
    choices = [likeliest(turn, keys) for keys in question.locations.cities]
    named = [guide.cities[key] for keys in choices for key in keys]
    # A postcode names its own few places, however few its city has.
    cities = [city for city in named if city.covered or question.request.district]
    said = question.request
    if cities:
        said = said.but(cities=tuple(dict.fromkeys(city.key for city in cities)), radius_km=None)
    home = Request(cities=() if last.radius_km else home_cities(turn))
    request = next_request(last, question, said, home, afresh)
    request, notes = _priced(turn, request, question.price_step)
    notes += _on_denials(turn, question, last)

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
    offers = list(_offers(turn, question, last, said)) if reply.picks else []
    return replace(reply, buttons=[*reply.buttons, *in_rows(offers)])


def answer(
    turn: Turn,
    asked: Request,
    offset: int = 0,
    notes: Sequence[str] = (),
    as_of: int | None = None,
) -> Reply:
    if asked.like:
        turn.city_of(asked.like)
    if asked.for_me and turn.diners is None:
        asked = asked.but(for_me=False)
    histories = [history_in(turn.private)] if turn.is_private or asked.for_me else []
    liked = [o for history in histories for o in history.likes if turn.guide.city_of(o.place_id)]
    if asked.for_me and liked and not (asked.has_place or home_cities(turn)):
        latest = max(liked, key=lambda opinion: opinion.since)
        asked = asked.but(cities=(turn.city_of(latest.place_id).key,))
    asked = placed(turn, asked, notes)
    if asked.for_me and not liked:
        if not (asked.cuisines or asked.dishes):
            return suggest(turn, asked, notes=notes)
        asked, notes = asked.but(for_me=False), [*notes, NO_TASTE_YET]
    offset = min(offset, DEEPEST_OFFSET)
    request = turn.with_profile(asked)
    found = search(turn.guide, request, turn.origin, offset, turn.limit, histories, as_of)
    if not found.picks and not offset and (plainer := _plainer_dish(turn, asked)):
        note = f"No review there speaks well of {request.dishes[0].label}."
        return answer(turn, plainer, notes=[*notes, note])
    if not found.picks and offset:
        return Reply.saying(NO_MORE, brief=True)
    latest_opinion = max((history.latest for history in histories), default=0)
    return present(turn, asked, found, latest_opinion if as_of is None else as_of, notes)


def find_like(turn: Turn, question: Question, place_id: int) -> Reply:
    """In the place's own city, unless the question says where."""
    request = question.request.but(like=place_id)
    if not request.radius_km and not question.locations.missing:
        request = request.but(cities=(turn.city_of(place_id).key,))
    return find(turn, replace(question, request=request))


def _priced(turn: Turn, request: Request, step: int) -> tuple[Request, list[str]]:
    shown = (turn.guide.place(n) for n in turn.state.shown if step and turn.guide.city_of(n))
    prices = [place.price for place in shown if place.price]
    request = stepped(request, step, prices)
    is_at_the_end = set(prices) == {request.min_price or request.max_price}
    return request, ["Price bands go no further than those."] if is_at_the_end else []


def _on_denials(turn: Turn, question: Question, last: Request) -> list[str]:
    saved = [need_label(d) for d in question.denied_diets if d in turn.profile.named_needs]
    if saved and not question.request.ignores_profile:
        return [f"Your saved diet has {phrases.listed(saved)}. Say “ignore my diet”, or use /diet."]
    # Taking a diet's name for a denial is the one misreading that the heading would not show.
    unheld = [
        need_label(diet)
        for diet in question.denied_diets
        if diet not in (*last.diets, *last.named_needs)
    ]
    return [f"Not looking for {phrases.listed(unheld)}."] if unheld else []


def _offers(turn: Turn, question: Question, last: Request, said: Request) -> Iterator[Button]:
    """A tap undoes whatever was assumed."""

    def named(request: Request) -> str:
        return phrases.listed(phrases.diet_labels(request))

    request, saved = turn.state.request, turn.profile.named_needs
    inherited = request.without_needs([*saved, *said.named_needs])
    if inherited.diets and (said.cuisines or said.dishes):
        lighter = request.without_needs(inherited.named_needs)
        yield turn.button_for(f"Without {named(inherited)}", lighter)
    left_behind = last.without_needs([*request.named_needs, *saved, *question.denied_diets])
    if left_behind.diets and not (said.ignores_profile or question.is_alone):
        yield turn.button_for(f"With {named(left_behind)}", request.with_more_diets(left_behind))
    own = Request().with_diets_of(said).without_needs([*said.guests, *saved])
    own = own.but(strict=tuple(need for need in own.named_needs if need in request.strict))
    if own.diets and turn.is_private:
        yield Button.to(f"Remember: {named(own)}", Verb.REMEMBER, turn.token_for(own))
    if last.cities and not said.has_place and request.cities != last.cities:
        yield turn.button_for(
            phrases.sentence_case(phrases.where(last)),
            request.but(cities=last.cities, district=last.district),
        )


def _plainer_dish(turn: Turn, request: Request) -> Request | None:
    """Tacos, where nobody has lobster tacos."""
    if len(request.dishes) != 1 or request.dishes[0].terms in listed_dishes():
        return None
    terms = request.dishes[0].terms
    for first in range(1, len(terms)):
        if label := turn.guide.vocabulary.dishes.get(" ".join(terms[first:])):
            plainer = request.but(dishes=(Food(label=label, terms=terms[first:]),))
            found = search(turn.guide, turn.with_profile(plainer), turn.origin, limit=1)
            return plainer if found.picks else None
    return None
