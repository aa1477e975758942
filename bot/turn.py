"""Who is speaking, and what the conversation remembers."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import BaseModel

from bot.personal.records import profile_in
from bot.reply import GONE, STALE, Button, CannotProceedError, Line, Reply, Verb
from bot.wording.phrases import diet_labels, listed
from db.diners import Account, Diners
from index.geography import Position
from index.guide import Guide
from index.manifest import City
from index.search import PAGE
from nlp.question.locations import Locations
from nlp.question.parser import Question
from nlp.question.request import Request

NO_MEMORY = "A single question has no memory. That takes a chat."


@dataclass(frozen=True, slots=True)
class Diner:
    """A person in a chat. A private chat has its person's id."""

    id: str
    chat: str

    @classmethod
    def alone(cls, diner_id: str) -> "Diner":
        return cls(diner_id, diner_id)

    @property
    def is_alone(self) -> bool:
        return self.id == self.chat


class State(BaseModel):
    # As it was asked. The saved profile is added each time that it is answered.
    request: Request = Request()
    # The places of the last answer or list, and how many came before them.
    shown: list[int] = []
    offset: int = 0
    # The data of the button that "more" presses.
    next_page: str = ""
    # The place that "there" means.
    focus: int | None = None
    # The data of a button that asked for some text, which the next message gives.
    awaiting: str = ""
    asked_at: float = 0
    # The text of a review, until the diner has said which place it is of.
    unplaced_review: str = ""


@dataclass
class Turn:
    guide: Guide
    state: State
    diner: Diner
    # None where nothing is remembered.
    diners: Diners | None
    limit: int = PAGE
    # Where to look when a question names no place.
    default_place: Locations | None = None
    # A page has room for every quote, and draws its own charts.
    on_a_page: bool = False
    # What a link's payload is appended to.
    link_base: str = "/start "
    # Where a diner can have an unhappy draft sent.
    support_chat: int | None = None

    def parse(self, text: str) -> Question:
        question = self.guide.parser.parse(text)
        place = question.locations
        if self.default_place and not (place.cities or place.missing):
            return replace(question, locations=self.default_place)
        return question

    @property
    def store(self) -> Diners:
        if self.diners is None:
            raise CannotProceedError(NO_MEMORY)
        return self.diners

    @property
    def account(self) -> Account:
        """To change the diner's data. A reply that shows any of it must use `private`."""
        return self.store.account(self.diner.id)

    @property
    def private(self) -> Account:
        self.require_privacy()
        return self.account

    def require_privacy(self) -> None:
        if self.diners is None:
            raise CannotProceedError(NO_MEMORY)
        if not self.diner.is_alone:
            raise CannotProceedError("That's personal, so ask me in a private chat.")

    @property
    def is_private(self) -> bool:
        return self.diners is not None and self.diner.is_alone

    @cached_property
    def profile(self) -> Request:
        """The saved needs and home city. Empty wherever others could read the reply."""
        return profile_in(self.private) if self.is_private else Request()

    @cached_property
    def origin(self) -> Position | None:
        """The location that the diner shared in this chat, while it is fresh."""
        return self.account.location(self.diner.chat) if self.diners else None

    @property
    def needs(self) -> Request:
        """All the diets that are known here, stated or saved."""
        return Request().with_more_diets(self.state.request).with_more_diets(self.profile)

    def with_profile(self, request: Request) -> Request:
        return request if request.ignores_profile else request.with_more_diets(self.profile)

    def keep(self, request: Request) -> list[str]:
        """Make this the standing request, and return what must be said of any diet it lacks."""
        left = diet_labels(request.with_more_diets(self.profile))
        dropped = [label for label in diet_labels(self.state.request) if label not in left]
        self.state.request = request
        notes = [f"No longer looking for {listed(dropped)}."] if dropped else []
        if request.ignores_profile and self.profile.diets:
            notes.append(f"Ignoring {listed(diet_labels(self.profile))}, for this search only.")
        return notes

    def token_for(self, request: Request) -> str:
        """What a button carries in place of the request."""
        stored = request.model_dump_json(exclude_defaults=True)
        return self.account.keep_search(self.diner.chat, stored) if self.diners else ""

    def button_for(self, label: str, request: Request) -> Button:
        return Button.to(label, Verb.ASK, self.token_for(request))

    def request_for(self, token: str) -> Request:
        stored = self.store.past_search(token, self.diner.chat)
        if not stored:
            raise CannotProceedError(STALE)
        return Request.model_validate_json(stored)

    def city_of(self, place_id: int) -> City:
        city = self.guide.city_of(place_id)
        if city is None:
            raise CannotProceedError(GONE)
        return city

    def show(self, place_ids: Sequence[int], offset: int = 0, more: Button | None = None) -> None:
        """Note what "the second one" and "more" now mean."""
        self.state.shown = list(place_ids)
        self.state.offset = offset
        self.state.focus = None
        self.state.next_page = more.data if more else ""

    def shown(self, ordinal: int) -> int | None:
        """The place with this number in the last answer, or at this place on its page."""
        shown, offset = self.state.shown, self.state.offset
        index = len(shown) - 1 if ordinal < 0 else ordinal - 1 - (offset if ordinal > offset else 0)
        return shown[index] if 0 <= index < len(shown) else None

    def prompt(self, question: str, verb: Verb, argument: object) -> Reply:
        """Ask for some text, which the next message hands to this verb."""
        self.state.awaiting = Button.to("", verb, argument).data
        self.state.asked_at = time.time()
        return Reply([Line(question)], [[Button.to("Cancel", Verb.CANCEL)]])
