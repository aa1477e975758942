"""Work out which of the places that share a name a diner means, or ask."""

from collections.abc import Sequence

from bot.reply import GONE, Button, CannotProceedError, Line, Reply, Verb
from bot.turn import Turn
from bot.wording.cards import address
from index.geography import kilometres
from index.profiles import look_at
from nlp.question.parser import Question
from nlp.question.request import Request

BRANCHES_OFFERED = 6


def branches(turn: Turn, question: Question, place_ids: Sequence[int]) -> list[int]:
    """The branches that the diner may mean, most reviewed first; or else the nearest."""
    guide, state = turn.guide, turn.state
    cities = [key for keys in question.locations.cities for key in keys]
    homes = {place: city for place in place_ids if (city := guide.city_of(place))}
    regions = {guide.cities[key].region for key in state.request.cities if key in guide.cities}
    if not homes:
        raise CannotProceedError(GONE)
    meant = list(homes)
    for is_likely in (
        lambda place: homes[place].key in cities,
        lambda place: place == state.focus,
        lambda place: place in state.shown,
        lambda place: homes[place].region in regions,
        lambda place: guide.place(place).is_open is not False,
    ):
        meant = list(filter(is_likely, meant)) or meant
    if turn.origin and question.request.radius_km:
        positions = [region.coordinates[n] for region, n in map(guide.find, meant)]
        return [meant[kilometres(turn.origin, positions).argsort()[0]]]
    return [place for place in state.shown if place in meant] or sorted(
        meant, key=lambda place: -_reviews(turn, place)
    )


def which_branch(turn: Turn, place_ids: Sequence[int], verb: Verb, *arguments: object) -> Reply:
    picks = [look_at(turn.guide, place, Request()) for place in place_ids[:BRANCHES_OFFERED]]
    text = "Which one do you mean?"
    if len(place_ids) > len(picks):
        text += f" These are the most reviewed of {len(place_ids)}; name a city to narrow it down."
    labels = [f"{pick.place.name}, {address(pick)}" for pick in picks]
    buttons = [
        [Button.to(label, verb, pick.place.id, *arguments)]
        for label, pick in zip(labels, picks, strict=True)
    ]
    options = (
        Line(f"• {name}", place_id=p.place.id) for name, p in zip(labels, picks, strict=True)
    )
    return Reply([Line(text), *options], buttons)


def _reviews(turn: Turn, place_id: int) -> int:
    region, position = turn.guide.find(place_id)
    return int(region.reviews[position])
