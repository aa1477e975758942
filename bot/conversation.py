"""The one conversation: a message, a tap or a location goes in, and a reply comes out."""

import re
from collections.abc import Callable
from dataclasses import replace

from bot import about, commands, favourites, searching, top
from bot.reply import Line, Reply, Style, Verb
from bot.turn import Diner, State, Turn
from db.diners import Diners
from index.geography import Position
from index.guide import Guides
from index.search import PAGE
from nlp.question.locations import DEFAULT_RADIUS_KM
from nlp.question.parser import Question
from nlp.question.request import DIET_FIELDS, Request

LONGEST_MESSAGE = 600
# About a hundred metres: enough for distances, and not a doorstep.
LOCATION_DECIMALS = 3
FICTIONAL = Line("Demo: these places and reviews are fictional.", Style.ASIDE)
STALE = Reply.saying("That button has expired. Please ask again.", brief=True)

_COMMAND = re.compile(r"/(\w+)(?:@\w+)?\s*(.*)", re.DOTALL)
_NUMBER = re.compile(r"[0-9]{1,19}")


class Conversation:
    def __init__(self, guides: Guides, diners: Diners) -> None:
        self.guides, self._diners = guides, diners

    def hear(self, diner: Diner, text: str) -> Reply:
        return self._remembering(diner, lambda turn: _on_text(turn, text))

    def tap(self, diner: Diner, data: str) -> Reply:
        """The data may be old or forged. It only ever acts for the diner who tapped."""
        return self._remembering(diner, lambda turn: _on_tap(turn, data))

    def locate(self, diner: Diner, position: Position) -> Reply:
        return self._remembering(diner, lambda turn: _on_location(turn, position))

    def say(self, text: str) -> Reply:
        """An adapter's own words, with the demo's notice where that is due."""
        return self.finished(Reply.saying(text))

    def ask(self, text: str, limit: int = PAGE, city: str = "") -> Reply:
        """One question with no memory. `city` is where to look if it names no place."""
        guide = self.guides.current()
        turn = Turn(guide, State(), Diner.alone(""), None, limit)
        if city:
            place = guide.parser.parse(f"in {city}").locations
            turn.default_place = replace(
                place, missing=[] if place.cities else place.missing or [(city, None)]
            )
        return self.finished(_on_text(turn, text))

    def city_of(self, diner: Diner) -> str:
        """Where the diner last searched."""
        return " or ".join(self._state(diner).request.cities)

    def _state(self, diner: Diner) -> State:
        return State.model_validate_json(self._diners.state(diner.id, diner.chat) or "{}")

    def _remembering(self, diner: Diner, respond: Callable[[Turn], Reply]) -> Reply:
        before = self._state(diner)
        turn = Turn(self.guides.current(), before.model_copy(), diner, self._diners)
        reply = respond(turn)
        if turn.state != before:
            stored = turn.state.model_dump_json(exclude_defaults=True)
            self._diners.keep_state(diner.id, diner.chat, stored)
        return self.finished(reply)

    def finished(self, reply: Reply) -> Reply:
        is_demo = self.guides.corpus.fictional
        return replace(reply, lines=[*reply.lines, Line(), FICTIONAL]) if is_demo else reply


def _on_text(turn: Turn, text: str) -> Reply:
    text = text.strip()
    if len(text) > LONGEST_MESSAGE:
        return Reply.saying(
            f"That's too long for me. Please ask in {LONGEST_MESSAGE} characters or fewer."
        )
    command = _COMMAND.fullmatch(text)
    if not command:
        return _on_question(turn, text)
    name, rest = command[1].lower(), command[2]
    match commands.ALIASES.get(name, name):
        case "start":
            return commands.welcome(turn.guide)
        case "help":
            return commands.help_reply(turn.guide)
        case "find":
            return _on_question(turn, rest)
        case "top":
            return top.browse(turn, rest)
        case "save":
            return favourites.save_by_name(turn, rest)
        case "favourites":
            return favourites.show(turn)
        case "remove":
            return favourites.remove_by_name(turn, rest)
        case "recommend":
            question = turn.parse(rest)
            return searching.find(
                turn, replace(question, request=question.request.but(for_me=True))
            )
        case _:
            return Reply.saying(f"I don't know /{name}. /help lists what I can do.")


def _on_question(turn: Turn, text: str) -> Reply:
    question, state = turn.parse(text), turn.state
    hint = f"Tell me what you'd like to eat, as in {commands.example(turn.guide)}."
    match question.remark:
        case "greeting":
            return Reply.saying(f"Hello! {hint}")
        case "thanks":
            return Reply.saying("Any time. Ask again when you're hungry.")
        case "restart":
            state.shown, state.focus = [], None
            return Reply.saying(*turn.keep(Request()), hint)
        case "help":
            return commands.help_reply(turn.guide)
        case "why":
            return about.explain(turn, question.ordinals)
        case "more" if state.shown:
            return searching.answer(turn, state.request, state.offset + len(state.shown))
        case "more" | "empty":
            return Reply.saying(hint)
    if question.unknown_name:
        return Reply.saying(f"I can't find a place called “{question.unknown_name}”.")
    if question.locations.missing and not question.locations.cities:
        return searching.find(turn, question)
    if subjects := _subjects(turn, question):
        if about.SAVE in question.about:
            return favourites.save_one_of(turn, question, subjects[0])
        return about.ask_about(turn, question, subjects)
    if question.ordinals and (question.about or not question.request.stated()):
        return Reply.saying(f"I haven't shown you that one. {hint}")
    if _is_off_the_subject(turn, question, text):
        return Reply.saying(f"I only know about places to eat. {hint}")
    return searching.find(turn, question)


def _subjects(turn: Turn, question: Question) -> list[list[int]]:
    """The places that a question is about, by name, by number or as "there"."""
    subjects = question.named + [[place] for place in map(turn.shown, question.ordinals) if place]
    if subjects or question.locations.cities:
        return subjects
    if question.points_at_all:
        return [[place] for place in turn.state.shown]
    # "And for coeliacs?" goes on about the place under discussion.
    stated = question.request.stated().keys()
    goes_on = (
        turn.state.focus and question.is_marked_follow_up and stated and stated <= {*DIET_FIELDS}
    )
    if not question.points_back and not goes_on:
        return []
    return [[turn.state.focus]] if turn.state.focus else [turn.state.shown] * bool(turn.state.shown)


def _is_off_the_subject(turn: Turn, question: Question, text: str) -> bool:
    needs = question.request.stated().keys() - {"topic", "extra", "when"}
    if needs or question.speaks_of_dining or question.price_step or question.denied_diets:
        return False
    # A word that is not English may well be a dish, and the search can say if nobody mentions it.
    is_english = any(map(turn.guide.vocabulary.is_english, question.request.extra.split()))
    return is_english and not turn.guide.is_about_dining(text)


def _on_tap(turn: Turn, data: str) -> Reply:
    match [int(part) if _NUMBER.fullmatch(part) else part for part in data.split(":")]:
        case [Verb.DETAILS, int(place_id)]:
            return about.details(turn, place_id)
        case [Verb.MAP, int(place_id)]:
            return about.show_map(turn, place_id)
        case [Verb.SAVE, int(place_id)]:
            return favourites.save(turn, place_id)
        case [Verb.REMOVE, int(place_id)]:
            return favourites.remove(turn, place_id)
        case [Verb.FAVOURITES, int(offset)]:
            return _in_its_place(favourites.show(turn, offset))
        case [Verb.ASK, str(token)] if request := turn.request_for(token):
            return searching.answer(turn, request)
        case [Verb.TOP, str(token), str(name)] if request := turn.request_for(token):
            return top.chosen(turn, request, name)
        case [Verb.PAGE, str(token), int(offset)] if request := turn.request_for(token):
            return _in_its_place(searching.answer(turn, request, offset))
        case [Verb.ABOUT, int(place_id), str(token), str(kind)] if request := turn.request_for(
            token
        ):
            return about.about(turn, place_id, request, kind)
        case _:
            return STALE


def _in_its_place(reply: Reply) -> Reply:
    return replace(reply, replaces=not reply.brief)


def _on_location(turn: Turn, position: Position) -> Reply:
    latitude, longitude = (round(degrees, LOCATION_DECIMALS) for degrees in position)
    turn.state.origin = latitude, longitude
    last = turn.state.request
    nearby = last.but(cities=(), district=None, radius_km=last.radius_km or DEFAULT_RADIUS_KM)
    return searching.answer(turn, nearby)
