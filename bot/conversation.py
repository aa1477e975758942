"""The one conversation: a message, a tap or a location goes in, and a reply comes out."""

import time
from collections.abc import Callable
from dataclasses import replace

from bot import searching
from bot.messages import on_text
from bot.personal.records import profile_in
from bot.personal.welcome import PLACE_PAYLOAD
from bot.reply import CannotProceedError, Line, Reply, Style
from bot.reviews.labelling import with_a_question
from bot.reviews.reading import Glance
from bot.taps import on_tap
from bot.turn import Diner, State, Turn
from db.diner_tables import Location, Thread
from db.diners import Diners
from index.geography import Position
from index.guide import Guides
from index.search import PAGE
from nlp.question.locations import DEFAULT_RADIUS_KM

# About a hundred metres: enough for distances, and not a doorstep.
LOCATION_DECIMALS = 3
SECONDS_TO_ANSWER_A_PROMPT, SECONDS_BETWEEN_SWEEPS = 1800, 600
FICTIONAL = Line("Demo: these places and reviews are fictional.", Style.ASIDE)


class Conversation:
    def __init__(self, guides: Guides, diners: Diners) -> None:
        self.guides, self.diners = guides, diners
        # An adapter that has real links puts their beginning here.
        self.link_base = Turn.link_base
        self.support_chat: int | None = None
        self._tidied_at = 0.0

    def hear(self, diner: Diner, text: str) -> Reply:
        return self._remembering(diner, lambda turn, awaiting: on_text(turn, text, awaiting))

    def tap(self, diner: Diner, data: str) -> Reply:
        """The data may be old or forged. It only ever acts for the diner who tapped."""
        return self._remembering(diner, lambda turn, _: on_tap(turn, data))

    def locate(self, diner: Diner, position: Position) -> Reply:
        return self._remembering(diner, lambda turn, _: _on_location(turn, position))

    def follow(self, diner: Diner, position: Position) -> None:
        """A live location has moved. One that has expired, or been forgotten, is not taken up."""
        account = self.diners.account(diner.id)
        if account.location(diner.chat):
            account.put(_location(diner, position))

    def warm_up(self) -> None:
        """Load now what the first diners would otherwise wait for."""
        city = self.guides.current().covered_cities()[0][0].key
        Glance.at("Good.", self.guides.current().predictors)
        self.ask(f"a cheap quiet vegan lunch with a view, no nuts, open sunday in {city}")
        for pick in self.ask(f"somewhere to eat in {city}", limit=1).picks:
            self.ask(f"/start {PLACE_PAYLOAD}{pick.place.id}")

    def say(self, text: str) -> Reply:
        """An adapter's own words, with the demo's notice where that is due."""
        return self.finished(Reply.saying(text))

    def ask(self, text: str, limit: int = PAGE, city: str = "", on_a_page: bool = False) -> Reply:
        """One question with no memory. `city` is where to look if it names no place."""
        guide = self.guides.current()
        turn = Turn(guide, State(), Diner.alone(""), None, limit, on_a_page=on_a_page)
        if city:
            place = guide.locate(city)
            turn.default_place = replace(
                place, missing=[] if place.cities else place.missing or [(city, None)]
            )
        return self._replying(lambda: on_text(turn, text))

    def city_of(self, diner: Diner) -> str:
        """The diner's home city, or else where they last searched."""
        home = profile_in(self.diners.account(diner.id)).cities
        return " or ".join(home or self._state(diner).request.cities)

    def tidy(self) -> None:
        """Delete what has expired, unless that was done lately."""
        if time.time() > self._tidied_at + SECONDS_BETWEEN_SWEEPS:
            self._tidied_at = time.time()
            self.diners.sweep()

    def finished(self, reply: Reply) -> Reply:
        is_demo = self.guides.corpus.fictional
        return replace(reply, lines=[*reply.lines, Line(), FICTIONAL]) if is_demo else reply

    def _state(self, diner: Diner) -> State:
        return State.model_validate_json(self.diners.account(diner.id).state(diner.chat) or "{}")

    def _remembering(self, diner: Diner, respond: Callable[[Turn, str], Reply]) -> Reply:
        """A turn is one transaction. `respond` is told what text, if any, had been asked for."""
        with self.diners.transaction():
            before = self._state(diner)
            is_in_time = time.time() < before.asked_at + SECONDS_TO_ANSWER_A_PROMPT
            awaiting = before.awaiting if is_in_time else ""
            state = before.model_copy(update={"awaiting": "", "asked_at": 0})
            turn = Turn(
                self.guides.current(),
                state,
                diner,
                self.diners,
                link_base=self.link_base,
                support_chat=self.support_chat,
            )
            reply = self._replying(lambda: with_a_question(turn, respond(turn, awaiting)))
            if turn.diners and state != before:
                stored = state.model_dump_json(exclude_defaults=True)
                turn.account.put(Thread(diner=diner.id, chat=diner.chat, state=stored))
        return reply

    def _replying(self, respond: Callable[[], Reply]) -> Reply:
        try:
            return self.finished(respond())
        except CannotProceedError as early:
            return self.finished(early.reply)


def rounded(position: Position) -> Position:
    return round(position[0], LOCATION_DECIMALS), round(position[1], LOCATION_DECIMALS)


def _location(diner: Diner, position: Position) -> Location:
    latitude, longitude = rounded(position)
    return Location(
        diner=diner.id,
        chat=diner.chat,
        latitude=latitude,
        longitude=longitude,
        shared_at=time.time(),
    )


def _on_location(turn: Turn, position: Position) -> Reply:
    turn.account.put(_location(turn.diner, position))
    last = turn.state.request
    nearby = last.but(cities=(), district=None, radius_km=last.radius_km or DEFAULT_RADIUS_KM)
    return searching.answer(turn, nearby)
