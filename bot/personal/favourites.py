"""Save and remove favourites, and keep notes on them."""

import time

from bot.personal.naming import favourite_named, identity, place_and_text, place_named, stored
from bot.personal.panel import panel
from bot.personal.records import favourites_in, history_in
from bot.reply import Button, CannotProceedError, Line, Reply, Verb
from bot.turn import Turn
from db.diner_tables import Favourite

MOST_FAVOURITES, LONGEST_NOTE = 1000, 300
NO_NOTE = "-"


def as_favourite(turn: Turn, place_id: int) -> Favourite:
    """Its row, still to be put. One that was removed comes back with its note and its lists."""
    favourite = stored(turn, Favourite, place_id)
    if favourite is None or favourite.removed_at:
        if len(favourites_in(turn.account)) >= MOST_FAVOURITES:
            raise CannotProceedError(
                f"I can keep {MOST_FAVOURITES:,} favourites. Remove one first."
            )
        favourite = favourite or Favourite(**identity(turn, place_id), saved_at=time.time())
        favourite.removed_at = None
    return favourite


def save(turn: Turn, place_id: int) -> Reply:
    before = stored(turn, Favourite, place_id)
    favourite = as_favourite(turn, place_id)
    turn.account.put(favourite)
    if turn.is_private and any(
        o.is_dislike for o in history_in(turn.private).opinions if o.place_id == place_id
    ):
        text = f"Saved {favourite.name}. It still counts as a dislike, until you change /rate."
        return Reply.saying(text, brief=True)
    # A group must not learn what was saved before.
    if before and not before.removed_at and turn.is_private:
        return Reply.saying(f"{favourite.name} is already in your favourites.", brief=True)
    return Reply.saying(f"Saved {favourite.name}. /favourites lists them all.", brief=True)


def remove(turn: Turn, place_id: int) -> Reply:
    for favourite in favourites_in(turn.private):
        if favourite.place_id == place_id:
            favourite.removed_at = time.time()
            turn.private.put(favourite)
            undo = Button.to("Undo", Verb.SAVE, place_id)
            return Reply([Line(f"Removed {favourite.name} from your favourites.")], [[undo]])
    return Reply.saying("That place is not in your favourites.", brief=True)


def remove_command(turn: Turn, text: str) -> Reply:
    if not text:
        return Reply.saying("Name the place after /remove, or tap Remove in /favourites.")
    return remove(turn, favourite_named(turn, text, Verb.REMOVE))


def note(turn: Turn, place_id: int, text: str) -> Reply:
    """Noting a place saves it."""
    account = turn.private
    favourite = as_favourite(turn, place_id)
    if not text or len(text) > LONGEST_NOTE:
        limit = f", in {LONGEST_NOTE} characters or fewer" if text else ""
        clearing = f" Send {NO_NOTE} to clear it." if favourite.note else ""
        return turn.prompt(
            f"Send your note on {favourite.name}{limit}.{clearing}", Verb.NOTE, place_id
        )
    favourite.note = "" if text == NO_NOTE else text
    account.put(favourite)
    return panel(turn, place_id)


def note_command(turn: Turn, text: str) -> Reply:
    turn.require_privacy()
    name, words = place_and_text(text)
    return note(turn, place_named(turn, name, Verb.NOTE), words)
