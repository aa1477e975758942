"""Keep favourites in named lists."""

import re
import secrets
import time
from collections.abc import Iterator
from dataclasses import replace

from bot.personal.favourites import as_favourite, save
from bot.personal.listing import listing
from bot.personal.naming import list_called, list_named, own_list, place_named, places_called
from bot.personal.panel import panel
from bot.personal.records import favourites_in, lists_in
from bot.reply import Button, CannotProceedError, Line, Reply, Style, Verb, in_rows
from bot.turn import Turn
from bot.wording.phrases import counted, listed
from db.diner_tables import Favourite, FavouriteList
from nlp.question.sheet import name_key

MOST_LISTS, LONGEST_NAME = 30, 40
ALL = "all"
_NO_LIST = re.compile(r"favou?rites|list", re.IGNORECASE)
_AROUND_A_NAME = re.compile(r"^(?:my|the) (.+?)(?: list)?$", re.IGNORECASE)


def save_command(turn: Turn, text: str) -> Reply:
    """A place, or a place, "to" and a list. A place's own name may hold a "to"."""
    called = (turn.guide.place(n).name for n in places_called(turn, text) if turn.guide.city_of(n))
    is_whole = any(name_key(text) in name_key(name) for name in called)
    splits = [] if is_whole else list(_around_to(text))
    place, name = next((s for s in reversed(splits) if places_called(turn, s[0])), (text, ""))
    name = _AROUND_A_NAME.sub(r"\1", name) if not name or not list_called(turn, name) else name
    if not name or _NO_LIST.fullmatch(name):
        return save(turn, place_named(turn, place, Verb.SAVE))
    chosen = _called_or_new(turn, name)
    return file(turn, place_named(turn, place, Verb.FILE, chosen.id), chosen.id, True)


def start_with(turn: Turn, place_id: int, name: str) -> Reply:
    turn.require_privacy()
    favourite = as_favourite(turn, place_id)
    if not name:
        return turn.prompt(
            f"Send a name for the list with {favourite.name}.", Verb.NEW_LIST, place_id
        )
    return file(turn, place_id, _called_or_new(turn, name).id, True)


def file(turn: Turn, place_id: int, list_id: str, is_in: bool) -> Reply:
    chosen = own_list(turn, list_id)
    favourite = as_favourite(turn, place_id)
    others = [other for other in favourite.list_ids if other != chosen.id]
    if is_in or chosen.id in favourite.list_ids:
        favourite.list_ids = [*others, chosen.id] if is_in else others
        turn.private.put(favourite)
    return panel(turn, place_id)


def show_by_name(turn: Turn, name: str) -> Reply:
    return show(turn, list_named(turn, name).id if name else ALL)


def show(turn: Turn, list_id: str, offset: int = 0) -> Reply:
    chosen = None if list_id == ALL else own_list(turn, list_id)
    saved = [f for f in favourites_in(turn.private) if not chosen or chosen.id in f.list_ids]
    if not saved and not chosen:
        return Reply.saying(
            "No favourites yet. Tap Save under a place, or send /save and its name."
        )
    names = {row.id: row.name for row in lists_in(turn.private) if row.id != list_id}

    def remark(favourite: Favourite) -> str:
        holding = listed(names[other] for other in favourite.list_ids if other in names)
        return " · ".join(filter(None, [favourite.note, holding and f"in {holding}"]))

    title = f"{chosen.name}: {counted(len(saved), 'place')}" if chosen else "Your favourites"
    verbs = (Verb.DETAILS, Verb.MINE) if chosen else (Verb.DETAILS, Verb.MINE, Verb.REMOVE)
    page = listing(turn, title, saved, offset, (Verb.FAVOURITES, list_id), verbs, remark)
    actions = [Button.to("Lists", Verb.LISTS), Button.to("Export", Verb.EXPORT, list_id)]
    if chosen:
        more = {"Share": Verb.SHARE, "Rename": Verb.RENAME, "Delete list": Verb.DELETE_LIST}
        more |= {"Stop sharing": Verb.UNSHARE} if chosen.share_token else {}
        actions += [Button.to(label, verb, list_id) for label, verb in more.items()]
    return replace(page, buttons=[*page.buttons, *in_rows(actions, 3)])


def overview(turn: Turn) -> Reply:
    lists = lists_in(turn.private)
    saved = favourites_in(turn.private)
    if not lists:
        return Reply.saying("No lists yet. Start one with, say, /save 1 to date night.")
    lines = [Line("Your lists", Style.HEADING)]
    for row in lists:
        size = counted(sum(row.id in favourite.list_ids for favourite in saved), "place")
        lines.append(Line(f"{row.name}: {size}{', shared' if row.share_token else ''}"))
    return Reply(lines, in_rows([Button.to(r.name, Verb.FAVOURITES, r.id, 0) for r in lists]))


def rename_command(turn: Turn, text: str) -> Reply:
    if not text:
        return Reply.saying("Give both names, as in /rename dates to date night.")
    splits = list(_around_to(text))
    known = (split for split in [(text, ""), *splits] if list_called(turn, split[0]))
    old, new = next(known, splits[0] if splits else (text, ""))
    return rename(turn, list_named(turn, old).id, new)


def rename(turn: Turn, list_id: str, name: str) -> Reply:
    chosen = own_list(turn, list_id)
    if not name:
        return turn.prompt(f"Send the new name for “{chosen.name}”.", Verb.RENAME, list_id)
    old = chosen.name
    chosen.name = _free_name(turn, name, list_id)
    turn.private.put(chosen)
    return Reply.saying(f"“{old}” is now “{chosen.name}”.")


def delete(turn: Turn, list_id: str) -> Reply:
    chosen = own_list(turn, list_id)
    chosen.removed_at, chosen.share_token = time.time(), None
    turn.private.put(chosen)
    text = f"Deleted the list “{chosen.name}”. Its places are still in /favourites."
    return Reply([Line(text)], [[Button.to("Undo", Verb.RESTORE_LIST, list_id)]])


def restore(turn: Turn, list_id: str) -> Reply:
    for row in turn.private.rows(FavouriteList):
        if row.id == list_id and row.removed_at:
            _check_room(turn)
            row.removed_at = None
            row.name = _free_name(turn, row.name, list_id)
            turn.private.put(row)
    return show(turn, list_id)


def _around_to(text: str) -> Iterator[tuple[str, str]]:
    for to in re.finditer(r"(?:^| )to (?=\S)", text, re.IGNORECASE):
        yield text[: to.start()], text[to.end() :]


def _called_or_new(turn: Turn, name: str) -> FavouriteList:
    if found := list_called(turn, name):
        return found
    _check_room(turn)
    new = FavouriteList(
        diner=turn.diner.id, id=f"l{secrets.token_hex(4)}", name=_free_name(turn, name)
    )
    turn.private.put(new)
    return new


def _check_room(turn: Turn) -> None:
    if len(lists_in(turn.private)) >= MOST_LISTS:
        raise CannotProceedError(f"I can keep {MOST_LISTS} lists. Delete one first.")


def _free_name(turn: Turn, name: str, own_id: str = "") -> str:
    name = name.strip("\"“”' ")
    if not 1 <= len(name) <= LONGEST_NAME:
        raise CannotProceedError(f"A list's name takes 1 to {LONGEST_NAME} characters.")
    if (other := list_called(turn, name)) and other.id != own_id:
        raise CannotProceedError(f"You already have a list called “{other.name}”.")
    return name
