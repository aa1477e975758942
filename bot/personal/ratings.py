"""Rate places from 1 to 5, and dismiss them."""

import re
import time

from bot.personal.listing import listing
from bot.personal.naming import identity, place_named, places_called, stored
from bot.personal.panel import MOST_STARS, panel, verdict
from bot.reply import Button, CannotProceedError, Line, Reply, Verb
from bot.turn import Turn
from db.diner_tables import Rating

MOST_RATINGS = 1000
_PLACE_AND_STARS = re.compile(r"(.*?)[:,]? ?(?<!\S)(-?\d[\d.,]*)(?: ?(?:stars?|★|/ ?5))?", re.I)


def rate(turn: Turn, place_id: int, stars: int) -> Reply:
    rating = give_stars(turn, place_id, stars)
    if turn.is_private:
        return panel(turn, place_id)
    return Reply.saying(f"Rated {rating.name}.", brief=True)


def give_stars(turn: Turn, place_id: int, stars: int) -> Rating:
    """0 clears them."""
    rating = _rating(turn, place_id)
    # Stars are a fresh opinion, and clearing them is none.
    rating.stars = stars or None
    rating.dismissed = rating.dismissed and not stars
    _keep(turn, rating)
    return rating


def dismiss(turn: Turn, place_id: int, is_dismissed: bool) -> Reply:
    turn.require_privacy()
    rating = _rating(turn, place_id)
    rating.dismissed = is_dismissed
    _keep(turn, rating)
    if not is_dismissed:
        return Reply.saying(f"{rating.name} is no longer marked as not for you.", brief=True)
    undo = Button.to("Undo", Verb.DISMISS, place_id, 0)
    return Reply([Line(f"I won't recommend {rating.name} again.")], [[undo]])


def rate_command(turn: Turn, text: str) -> Reply:
    """A place and its stars. With only a place, there are buttons for the stars."""
    if not text:
        return show(turn)
    parts = _PLACE_AND_STARS.fullmatch(text)
    # A lone number is a place's, unless it says "stars".
    if not parts or text.isdecimal():
        return panel(turn, place_named(turn, text, Verb.MINE))
    if parts[2] not in map(str, range(1, MOST_STARS + 1)):
        if parts[1] and not parts[1].isdecimal() and _is_a_name(turn, text):
            return panel(turn, place_named(turn, text, Verb.MINE))
        return Reply.saying(f"Stars are whole numbers from 1 to {MOST_STARS}.")
    return rate(turn, place_named(turn, parts[1], Verb.RATE, parts[2]), int(parts[2]))


def show(turn: Turn, offset: int = 0) -> Reply:
    rated = sorted(turn.private.rows(Rating), key=lambda rating: -rating.rated_at)
    if not rated:
        return Reply.saying("No ratings yet. Send /rate, a place and its stars, as in /rate 2 5.")
    verbs = (Verb.DETAILS, Verb.MINE)
    return listing(turn, "Your ratings", rated, offset, (Verb.RATINGS,), verbs, verdict)


def _is_a_name(turn: Turn, text: str) -> bool:
    """As with "Cafe 52"."""
    names = (identity(turn, place_id)["name"] for place_id in places_called(turn, text))
    return any(text.casefold() in name.casefold() for name in names)


def _rating(turn: Turn, place_id: int) -> Rating:
    if found := stored(turn, Rating, place_id):
        return found
    if len(turn.account.rows(Rating)) >= MOST_RATINGS:
        raise CannotProceedError(f"I can keep {MOST_RATINGS:,} ratings. Clear one first.")
    return Rating(**identity(turn, place_id), rated_at=time.time())


def _keep(turn: Turn, rating: Rating) -> None:
    (turn.account.put if rating.stars or rating.dismissed else turn.account.drop)(rating)
