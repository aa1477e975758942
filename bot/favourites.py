"""Save, list and remove favourites."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process

from bot.about import GONE, branches, which_branch
from bot.reply import PRIVATE_ONLY, Button, Line, Reply, Style, Verb
from bot.turn import Turn
from db.diners import Favourite
from index.needs import needs_of
from nlp.question.parser import Question
from nlp.question.sheet import name_key

PER_PAGE = 10
LEAST_LIKENESS = 85


def save(turn: Turn, place_id: int) -> Reply:
    city = turn.guide.city_of(place_id)
    if not turn.diners:
        return Reply.saying("A single question has no memory. Save places in a chat.")
    if not city:
        return GONE
    region, position = turn.guide.find(place_id)
    place = region.places[position]
    if turn.diners.save(turn.diner.id, place, city.name):
        return Reply.saying(f"Saved {place.name}. /favourites lists them all.", brief=True)
    return Reply.saying(f"{place.name} is already in your favourites.", brief=True)


def save_by_name(turn: Turn, text: str) -> Reply:
    """By name, by its number in the last answer, or with neither, the place just spoken of."""
    question, state = turn.parse(f"save {text}"), turn.state
    if not text:
        meant = [state.focus] if state.focus else state.shown
        missing = "Name the place after /save, or tap Save under it."
    else:
        name, _, _ = name_key(text).removeprefix("the ").partition(" in ")
        meant = [place for place in map(turn.shown, question.ordinals) if place]
        meant = meant or turn.guide.parser.names.resembling(name)
        missing = f"I can't find a place called “{text}”."
    return save_one_of(turn, question, meant) if meant else Reply.saying(missing)


def save_one_of(turn: Turn, question: Question, place_ids: Sequence[int]) -> Reply:
    meant = branches(turn, question, place_ids)
    if len(meant) > 1:
        return which_branch(turn, meant, Verb.SAVE)
    return save(turn, meant[0]) if meant else GONE


def show(turn: Turn, offset: int = 0) -> Reply:
    if not turn.diner.is_alone:
        return PRIVATE_ONLY
    saved = turn.favourites()
    if not saved:
        return Reply.saying(
            "No favourites yet. Tap Save under a place, or send /save and its name."
        )
    offset = min(offset, (len(saved) - 1) // PER_PAGE * PER_PAGE)
    lines, buttons = [Line("Your favourites", Style.HEADING)], []
    for number, favourite in enumerate(saved[offset : offset + PER_PAGE], offset + 1):
        place_id, status = favourite.place_id, _status(turn, favourite)
        lines.append(Line(f"{number}. {favourite.name}, {favourite.city}{status}"))
        verbs = [Verb.DETAILS, Verb.REMOVE] if turn.guide.city_of(place_id) else [Verb.REMOVE]
        buttons.append([Button.to(f"{number}. {verb.title()}", verb, place_id) for verb in verbs])
    pages = [("Back", offset - PER_PAGE), ("More", offset + PER_PAGE)]
    paging = [Button.to(label, Verb.FAVOURITES, to) for label, to in pages if 0 <= to < len(saved)]
    return Reply(lines, [*buttons, paging] if paging else buttons)


def remove(turn: Turn, place_id: int) -> Reply:
    for favourite in turn.favourites():
        if favourite.place_id == place_id and turn.diners:
            turn.diners.remove(favourite)
            undo = (
                [[Button.to("Undo", Verb.SAVE, place_id)]] if turn.guide.city_of(place_id) else []
            )
            return Reply([Line(f"Removed {favourite.name} from your favourites.")], undo)
    return Reply.saying("That place is not in your favourites.", brief=True)


def remove_by_name(turn: Turn, text: str) -> Reply:
    if not text or not turn.diner.is_alone:
        return show(turn)
    saved, wanted = turn.favourites(), name_key(text)
    names = [name_key(favourite.name) for favourite in saved]
    meant = [n for n, name in enumerate(names) if name == wanted]
    if not meant and text.isdecimal():
        meant = [n for n in range(len(saved)) if str(n + 1) == text]
    meant = meant or [n for n, name in enumerate(names) if f" {wanted} " in f" {name} "]
    if len(meant) == 1:
        return remove(turn, saved[meant[0]].place_id)
    # A mere likeness is not enough to delete on.
    alike = process.extract(wanted, names, scorer=fuzz.WRatio, score_cutoff=LEAST_LIKENESS)
    options = [saved[n] for n in meant or [n for _, _, n in alike]][:PER_PAGE]
    if not options:
        return Reply.saying(f"None of your favourites is called “{text}”.")
    buttons = [[Button.to(f"{f.name}, {f.city}", Verb.REMOVE, f.place_id)] for f in options]
    return Reply([Line("Which one should I remove?")], buttons)


def _status(turn: Turn, favourite: Favourite) -> str:
    if not turn.guide.city_of(favourite.place_id):
        return " (no longer listed)"
    region, position = turn.guide.find(favourite.place_id)
    if region.closed[position]:
        return " (closed for good)"
    harmed = any(
        region.diets.columns(need).incidents[position] for need in needs_of(turn.state.request)
    )
    return " ⚠ Details has a report of harm" if harmed else ""
