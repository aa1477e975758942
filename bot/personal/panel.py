"""All that a diner keeps about one place, with the buttons to change it."""

from collections.abc import Sequence

from bot.personal.listing import harm_lines, status
from bot.personal.naming import identity, stored
from bot.personal.records import lists_in
from bot.reply import Button, Line, Reply, Style, Verb, in_rows
from bot.turn import Turn
from bot.wording.phrases import listed
from db.diner_tables import Favourite, Rating

MOST_STARS = 5


def panel(turn: Turn, place_id: int) -> Reply:
    lists = lists_in(turn.private)
    place = identity(turn, place_id)
    favourite = stored(turn, Favourite, place_id)
    rating = stored(turn, Rating, place_id)
    favourite = None if favourite and favourite.removed_at else favourite
    holding = [row for row in lists if favourite and row.id in favourite.list_ids]
    turn.state.focus = place_id
    saved = f"Saved to {listed(f'“{row.name}”' for row in holding)}." if holding else "Saved."
    facts = [
        saved if favourite else "Not saved.",
        f"Note: {favourite.note}" if favourite and favourite.note else "",
        verdict(rating) if rating else "Not rated.",
    ]
    title = f"{place['name']}, {place['city']}{status(turn, place_id)}"
    lines = [Line(title, Style.HEADING), *map(Line, filter(None, facts))]

    def to(label: str, verb: Verb, *arguments: object) -> Button:
        return Button.to(label, verb, place_id, *arguments)

    stars = rating.stars if rating else None
    is_dismissed = bool(rating and rating.dismissed)
    buttons: list[Sequence[Button]] = [
        [to(stars_label(n, stars), Verb.RATE, n) for n in range(1, MOST_STARS + 1)],
        [
            to(
                "Recommend again" if is_dismissed else "Not for me",
                Verb.DISMISS,
                int(not is_dismissed),
            ),
            *([to("Clear stars", Verb.RATE, 0)] if stars else []),
        ],
        *in_rows(
            [
                to(f"✓ {row.name}", Verb.UNFILE, row.id)
                if row in holding
                else to(f"Add to {row.name}", Verb.FILE, row.id)
                for row in lists
            ]
        ),
        [to("New list", Verb.NEW_LIST), to("Note", Verb.NOTE)],
    ]
    return Reply([*lines, *harm_lines(turn, place_id)], buttons)


def stars_label(stars: int, chosen: int | None) -> str:
    return f"✓ {stars}★" if stars == chosen else f"{stars}★"


def verdict(rating: Rating) -> str:
    stars = f"You gave it {rating.stars}★." if rating.stars else ""
    return f"{stars} {'Not for you.' if rating.dismissed else ''}".strip()
