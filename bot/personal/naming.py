"""Work out which place, or which list, a command or a button means."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

from rapidfuzz import fuzz, process

from bot.branches import branches, which_branch
from bot.personal.records import favourites_in, lists_in
from bot.reply import Button, CannotProceedError, Line, Reply, Verb
from bot.turn import Turn
from db.diner_tables import DinerReview, Favourite, FavouriteList, OnPlace, Rating
from nlp.question.parser import Question
from nlp.question.sheet import name_key

LEAST_LIKENESS = 85
MOST_OFFERED = 10
_ON_PLACES: tuple[type[OnPlace], ...] = (Favourite, Rating, DinerReview)
Stored = TypeVar("Stored", bound=OnPlace)


def stored(turn: Turn, table: type[Stored], place_id: int) -> Stored | None:
    return next((row for row in turn.account.rows(table) if row.place_id == place_id), None)


def identity(turn: Turn, place_id: int) -> dict[str, Any]:
    """The fields that name a place in the diner's rows, whether or not it is still listed."""
    if not turn.guide.city_of(place_id):
        for row in filter(None, (stored(turn, table, place_id) for table in _ON_PLACES)):
            return row.model_dump(include=set(OnPlace.model_fields))
    city = turn.city_of(place_id)
    place = turn.guide.place(place_id)
    fields = {"source": place.source, "source_id": place.source_id, "name": place.name}
    return fields | {"diner": turn.diner.id, "city": city.name}


def place_and_text(words: str) -> tuple[str, str]:
    """A number and the text, or a name, a colon and the text. A name alone has no text."""
    parts = re.fullmatch(r"(?:(\d+)[:,]?(?= |$)|([^:]*):)(.*)", words)
    return ((parts[1] or parts[2]).strip(), parts[3].strip()) if parts else (words, "")


def one_of(
    turn: Turn, question: Question, place_ids: Sequence[int], verb: Verb, *arguments: object
) -> int:
    """In doubt the diner is asked, with buttons that go on to this verb."""
    if len(place_ids) == 1:
        return place_ids[0]
    meant = branches(turn, question, place_ids)
    if len(meant) > 1:
        raise CannotProceedError(which_branch(turn, meant, verb, *arguments))
    return meant[0]


def places_called(turn: Turn, text: str) -> list[int]:
    """By name, by number in what was last shown, or with neither, the place just spoken of."""
    state = turn.state
    name = name_key(text).removeprefix("the ")
    if name in ("", "it", "this", "that", "this one", "that one", "this place", "that place"):
        return [state.focus] if state.focus else state.shown
    shown = [place for place in map(turn.shown, turn.parse(f"save {text}").ordinals) if place]
    if shown or text.isdecimal():
        return shown
    own = favourites_in(turn.private) if turn.is_private else []
    return (
        [favourite.place_id for favourite in own if name_key(favourite.name) == name_key(text)]
        or turn.guide.parser.names.resembling(name)
        or turn.guide.parser.names.resembling(name.rpartition(" in ")[0] or name)
    )


def place_named(turn: Turn, text: str, verb: Verb, *arguments: object) -> int:
    meant = places_called(turn, text)
    if not meant:
        missing = f"I can't find a place called “{text}”."
        raise CannotProceedError(missing if text else "Name the place, or give its number.")
    return one_of(turn, turn.parse(f"save {text}"), meant, verb, *arguments)


def favourite_named(turn: Turn, text: str, verb: Verb) -> int:
    """A mere likeness is not enough to act on, so then the diner is asked."""
    saved, wanted = favourites_in(turn.private), name_key(text)
    names = [name_key(favourite.name) for favourite in saved]
    meant = [n for n, name in enumerate(names) if name == wanted]
    if not meant and turn.state.shown and turn.parse(f"save {text}").ordinals:
        return place_named(turn, text, verb)
    if not meant and text.isdecimal():
        meant = [n for n in range(len(saved)) if str(n + 1) == text]
    meant = meant or [n for n, name in enumerate(names) if f" {wanted} " in f" {name} "]
    if len(meant) == 1:
        return saved[meant[0]].place_id
    alike = process.extract(wanted, names, scorer=fuzz.WRatio, score_cutoff=LEAST_LIKENESS)
    options = [saved[n] for n in meant or [n for _, _, n in alike]][:MOST_OFFERED]
    if not options:
        raise CannotProceedError(f"None of your favourites is called “{text}”.")
    buttons = [[Button.to(f"{f.name}, {f.city}", verb, f.place_id)] for f in options]
    raise CannotProceedError(Reply([Line("Which one do you mean?")], buttons))


def list_called(turn: Turn, name: str) -> FavouriteList | None:
    wanted = name.strip("\"“”' ").casefold()
    return next((row for row in lists_in(turn.private) if row.name.casefold() == wanted), None)


def list_named(turn: Turn, name: str) -> FavouriteList:
    if found := list_called(turn, name):
        return found
    raise CannotProceedError(f"You have no list called “{name}”. /lists shows them all.")


def own_list(turn: Turn, list_id: str) -> FavouriteList:
    for row in lists_in(turn.private):
        if row.id == list_id:
            return row
    raise CannotProceedError("You have no such list. /lists shows them all.")
