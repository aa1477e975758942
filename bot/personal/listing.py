"""Show a page of stored places, with any report of harm that concerns the reader."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bot.reply import Button, Line, Reply, Style, Verb
from bot.turn import Turn
from bot.wording.cards import warning_lines
from db.diner_tables import OnPlace
from index.profiles import look_at

PER_PAGE = 10
LABELS = {Verb.MINE: "Edit", Verb.REVIEW: "Open"}
Stored = TypeVar("Stored", bound=OnPlace)


def listing(
    turn: Turn,
    title: str,
    rows: Sequence[Stored],
    offset: int,
    paging: tuple[Verb, *tuple[object, ...]],
    verbs: Sequence[Verb],
    remark: Callable[[Stored], str] = lambda _row: "",
) -> Reply:
    """`paging` is the verb and the ids that, with an offset, show another page."""
    offset = min(offset, max(0, len(rows) - 1) // PER_PAGE * PER_PAGE)
    page = rows[offset : offset + PER_PAGE]
    lines, buttons = [Line(title, Style.HEADING)], []
    for number, row in enumerate(page, offset + 1):
        lines.append(Line(f"{number}. {row.name}, {row.city}{status(turn, row.place_id)}"))
        lines += [Line(remark(row), Style.ASIDE)] if remark(row) else []
        lines += harm_lines(turn, row.place_id)
        is_listed = turn.guide.city_of(row.place_id)
        buttons.append(
            [
                Button.to(f"{number}. {LABELS.get(verb, verb.title())}", verb, row.place_id)
                for verb in verbs
                if is_listed or verb not in (Verb.DETAILS, Verb.SAVE)
            ]
        )
    pages = {
        label: Button.to(label, *paging, to)
        for label, to in (("Back", offset - PER_PAGE), ("More", offset + PER_PAGE))
        if 0 <= to < len(rows)
    }
    turn.show([row.place_id for row in page], offset, pages.get("More"))
    return Reply(lines, [row for row in (*buttons, list(pages.values())) if row])


def status(turn: Turn, place_id: int) -> str:
    if not turn.guide.city_of(place_id):
        return " (no longer listed)"
    return " (closed for good)" if turn.guide.place(place_id).is_open is False else ""


def harm_lines(turn: Turn, place_id: int) -> list[Line]:
    needs = turn.needs
    if not needs.diets or not turn.guide.city_of(place_id):
        return []
    return list(warning_lines(look_at(turn.guide, place_id, needs), most=1))
