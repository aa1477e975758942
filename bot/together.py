"""Find a place for a group. Joining is the consent, and no diet is ever tied to a person."""

import time
from dataclasses import replace
from functools import reduce

from bot import searching
from bot.answers import heading_of, pick_buttons, pick_lines
from bot.personal.records import history_in, profile_in
from bot.reply import Button, CannotProceedError, Line, Poll, Reply, Style, Verb
from bot.turn import Turn
from bot.wording import phrases
from db.diner_tables import Attendance
from db.diners import GATHERING_SECONDS
from index.results import Pick
from index.search import search
from nlp.question.request import DIET_FIELDS, Request

# With fewer, the diets shown would be one person's.
FEWEST_DINERS = 2
OPTIONS = 4
TERMS = (
    "Join to have your saved diet and your taste counted. The group will see which diets are among "
    "you, but not whose, nor anything that you have saved. In a small group they may guess."
)


def invite(turn: Turn, text: str) -> Reply:
    if turn.diners is None or turn.diner.is_alone:
        return Reply.saying("Add me to a group, and send /together there.")
    question = turn.parse(text)
    covered = [city.key for city, _ in turn.guide.covered_cities()]
    where = question.locations.cities or question.locations.missing
    if not where and len(covered) == 1:
        question = replace(question, request=question.request.but(cities=tuple(covered)))
    elif question.request.radius_km or not (where or turn.state.request.cities):
        return Reply.saying(f"Say where, as in /together dinner in {covered[0]}.")
    reply = searching.find(turn, question, _first_invitation, afresh=True)
    if reply.request and not reply.request.cities:
        # Its buttons would start a search without anyone's diet.
        return Reply([*reply.lines, Line("Send /together again, with a city.")])
    return reply


def attend(turn: Turn, token: str, began: int, is_joining: bool) -> Reply:
    request, gathering = _opened(turn, token, began)
    attendance = Attendance(diner=turn.diner.id, gathering=gathering, joined_at=began)
    (turn.account.put if is_joining else turn.account.drop)(attendance)
    needs = phrases.listed(phrases.diet_labels(profile_in(turn.account)))
    counted = f"with {needs}" if needs else "with no diet. To save one, send me /diet in private"
    notice = f"You're in, {counted}." if is_joining else "You're out."
    return replace(_invitation(turn, request, token, began), notice=notice)


def choose(turn: Turn, token: str, began: int) -> Reply:
    asked, gathering = _opened(turn, token, began)
    accounts = turn.store.attending(gathering)
    if len(accounts) < FEWEST_DINERS or turn.diner.id not in {a.diner for a in accounts}:
        raise CannotProceedError(
            f"It takes you and at least {FEWEST_DINERS - 1} other to join first."
        )
    request = reduce(Request.with_more_diets, map(profile_in, accounts), asked)
    # In the order of joining, the diets would say whose they are.
    request = request.but(**{name: tuple(sorted(getattr(request, name))) for name in DIET_FIELDS})
    found = search(turn.guide, request, limit=OPTIONS, histories=list(map(history_in, accounts)))
    # The consent was for one search, so nothing of it is kept.
    turn.store.disband(gathering)
    lines = [heading_of(turn, request), Line(f"For the {len(accounts)} of you.")]
    if not found.picks:
        return Reply([*lines, Line("Nothing fits you all. Try another food or city.")])
    turn.state.request = asked
    turn.show([pick.place.id for pick in found.picks])
    options = [_option(number, pick) for number, pick in enumerate(found.picks, 1)]
    poll = Poll("Where shall we eat?", [*options, "None of these"])
    lines += pick_lines(turn, found, in_general=False)
    return Reply(lines, pick_buttons(found), poll=poll, request=request, picks=found.picks)


def _first_invitation(turn: Turn, request: Request, _notes: list[str]) -> Reply:
    request = request.but(for_me=False, ignores_profile=False)
    return _invitation(turn, request, turn.token_for(request), int(time.time()))


def _invitation(turn: Turn, request: Request, token: str, began: int) -> Reply:
    count = len(turn.store.attending(f"{token}:{began}"))
    lines = [
        Line(f"Eating together: {phrases.understood(request)}", Style.HEADING),
        Line(TERMS),
        Line(f"Joined so far: {count}."),
    ]
    verbs = {"Join": Verb.JOIN, "Leave": Verb.LEAVE, "Find places": Verb.CHOOSE}
    return Reply(lines, [[Button.to(label, verb, token, began) for label, verb in verbs.items()]])


def _opened(turn: Turn, token: str, began: int) -> tuple[Request, str]:
    """A token only opens in the chat where it was made, so consent cannot be taken elsewhere."""
    if turn.diner.is_alone or not 0 <= time.time() - began < GATHERING_SECONDS:
        raise CannotProceedError("That has expired. Send /together again.")
    return turn.request_for(token), f"{token}:{began}"


def _option(number: int, pick: Pick) -> str:
    warning = "⚠ " if pick.warnings else ""
    doubt = "" if pick.confirmed else "Not confirmed: "
    return f"{number}. {warning}{doubt}{pick.place.name}"
