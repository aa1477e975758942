"""Tell a diner what is stored, hand it over, and delete it."""

import csv
import datetime as dt
import io
import time
from collections.abc import Iterator

import orjson

from bot.personal.lists import ALL
from bot.personal.naming import list_named, own_list
from bot.personal.records import favourites_in, lists_in
from bot.reply import STALE, Button, File, Line, Reply, Verb
from bot.turn import Turn
from db.diner_tables import Rating

POLICY = Reply.saying(
    "Under your Telegram id, and never your name, I store:",
    "• the diets and the home city that you save;",
    "• your favourites, lists, notes and ratings, and for a week those that you remove;",
    "• your reviews, drafts for a week, and your answers about quotes;",
    "• what I understood of your last 100 searches, so that their buttons work;",
    "• the last location that you shared, to about 100 m, for three hours;",
    "• a message of yours, only until I have answered it.",
    "",
    "I log no messages, and nothing of yours trains a model. Others see a list only if you share "
    "it, and a review only if you agree, without your name. A group sees no diet of yours unless "
    "you type it there or join a /together.",
    "Whoever runs this bot can read its database, and may keep backups.",
    "",
    "/export sends you all of it, and /forget deletes all of it.",
)
SECONDS_TO_CONFIRM = 600
COLUMNS = ("name", "city", "lists", "note", "your_stars", "saved_on", "source", "source_id")
# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA_STARTS = tuple("=+-@\t\r\n＝＋－＠")


def export_command(turn: Turn, name: str) -> Reply:
    if name:
        return export_list(turn, list_named(turn, name).id)
    everything = orjson.dumps(turn.private.everything(), option=orjson.OPT_INDENT_2)
    text = "Here are your favourites for a spreadsheet, and all that I store about you."
    return Reply([Line(text)], files=[_spreadsheet(turn, ALL), File("goodfork.json", everything)])


def export_list(turn: Turn, list_id: str) -> Reply:
    what = "your favourites" if list_id == ALL else f"“{own_list(turn, list_id).name}”"
    return Reply([Line(f"Here is a spreadsheet of {what}.")], files=[_spreadsheet(turn, list_id)])


def ask_to_forget(turn: Turn) -> Reply:
    turn.require_privacy()
    text = "Delete your diet, favourites, ratings, reviews and all else? This cannot be undone."
    confirm = Button.to("Delete everything", Verb.FORGET, int(time.time()))
    return Reply([Line(text)], [[confirm, Button.to("Cancel", Verb.CANCEL)]])


def forget(turn: Turn, asked_at: int) -> Reply:
    # An old button must not wipe out what was saved long after it.
    if not 0 <= time.time() - asked_at < SECONDS_TO_CONFIRM:
        return Reply.saying(STALE, brief=True)
    turn.private.forget()
    # Or the state of this very turn would be written back.
    turn.diners = None
    return Reply([Line("Deleted. I hold nothing about you now.")], erased=True)


def _spreadsheet(turn: Turn, list_id: str) -> File:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(COLUMNS)
    for row in _rows(turn, list_id):
        writer.writerow(
            f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell for cell in row
        )
    # Without the mark at its start, Excel does not read the file as UTF-8.
    return File("favourites.csv", text.getvalue().encode("utf-8-sig"))


def _rows(turn: Turn, list_id: str) -> Iterator[list[str]]:
    names = {row.id: row.name for row in lists_in(turn.private)}
    stars = {rating.place_id: rating.stars for rating in turn.private.rows(Rating)}
    for f in favourites_in(turn.private):
        if list_id in (ALL, *f.list_ids):
            holding = "; ".join(names[other] for other in f.list_ids if other in names)
            day = dt.datetime.fromtimestamp(f.saved_at, dt.UTC).date().isoformat()
            given = str(stars.get(f.place_id) or "")
            yield [f.name, f.city, holding, f.note, given, day, f.source, f.source_id]
