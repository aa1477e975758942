"""Set the city in which searches look, unless they name another."""

from collections.abc import Sequence

from bot import searching
from bot.personal.profile import NOTHING, keep_profile
from bot.reply import STALE, Button, CannotProceedError, Line, Reply, Verb, in_rows
from bot.turn import Turn
from bot.wording.phrases import listed
from db.catalogue import fingerprint
from nlp.question.request import Request

CITIES_OFFERED = 8


def city_command(turn: Turn, text: str) -> Reply:
    turn.require_privacy()
    if NOTHING.fullmatch(text):
        keep_profile(turn, turn.profile.but(cities=()))
        return Reply.saying("You have no home city now.")
    if not text:
        home = listed(turn.profile.cities)
        return city_menu(turn, f"Your home city is {home}." if home else "You have no home city.")
    said = turn.parse(f"in {text}")
    is_clear = not (said.locations.missing or said.request.extra)
    named = (key for keys in said.locations.cities for key in keys if is_clear)
    covered = [key for key in dict.fromkeys(named) if turn.guide.cities[key].covered]
    if len(covered) != 1:
        doubt = "Which one do you mean?" if covered else f"I have no data for {text}."
        return city_menu(turn, doubt, covered)
    return _settle_in(turn, covered[0])


def city_menu(turn: Turn, text: str, keys: Sequence[str] = ()) -> Reply:
    keys = keys or [city.key for city, _ in turn.guide.covered_cities()]
    buttons = [Button.to(key, Verb.CITY, fingerprint(key)) for key in keys[:CITIES_OFFERED]]
    return Reply([Line(f"{text} Tap one, or send /city and its name.")], in_rows(buttons))


def choose_city(turn: Turn, city_id: int) -> Reply:
    for key in turn.guide.cities:
        if fingerprint(key) == city_id:
            return _settle_in(turn, key)
    raise CannotProceedError(STALE)


def _settle_in(turn: Turn, key: str) -> Reply:
    keep_profile(turn, turn.profile.but(cities=(key,)))
    note = f"{key} is now your home city. Next, ask for any food or mood."
    return searching.answer(
        turn, Request(cities=(key,)).with_diets_of(turn.state.request), notes=[note]
    )
