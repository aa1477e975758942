"""Who is speaking, and what the conversation remembers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel

from bot.reply import Button, Verb
from bot.wording.phrases import diet_labels, listed
from db.diners import Diners, Favourite
from index.geography import Position
from index.guide import Guide
from index.search import PAGE
from nlp.question.locations import Locations
from nlp.question.parser import Question
from nlp.question.request import Request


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
    request: Request = Request()
    # The places of the last answer, and how many came before them.
    shown: list[int] = []
    offset: int = 0
    # The place that "there" means.
    focus: int | None = None
    # The latest location only.
    origin: Position | None = None


@dataclass(slots=True)
class Turn:
    guide: Guide
    state: State
    diner: Diner
    # None where nothing is remembered.
    diners: Diners | None
    limit: int = PAGE
    # Where to look when a question names no place.
    default_place: Locations | None = None

    def parse(self, text: str) -> Question:
        question = self.guide.parser.parse(text)
        place = question.locations
        if self.default_place and not (place.cities or place.missing):
            return replace(question, locations=self.default_place)
        return question

    def favourites(self) -> Sequence[Favourite]:
        return self.diners.favourites(self.diner.id) if self.diners else ()

    def keep(self, request: Request) -> list[str]:
        """Make this the standing request, and return what must be said of any diet it drops."""
        dropped = [d for d in diet_labels(self.state.request) if d not in diet_labels(request)]
        self.state.request = request
        return [f"No longer looking for {listed(dropped)}."] if dropped else []

    def token_for(self, request: Request) -> str:
        """What a button carries in place of the request."""
        if self.diners is None:
            return ""
        stored = request.model_dump_json(exclude_defaults=True)
        return self.diners.keep_search(self.diner.id, self.diner.chat, stored)

    def button_for(self, label: str, request: Request) -> Button:
        return Button.to(label, Verb.ASK, self.token_for(request))

    def request_for(self, token: str) -> Request | None:
        stored = self.diners.past_search(token, self.diner.chat) if self.diners else None
        return Request.model_validate_json(stored) if stored else None

    def shown(self, ordinal: int) -> int | None:
        """The place with this number in the last answer, or at this place on its page."""
        shown, offset = self.state.shown, self.state.offset
        index = len(shown) - 1 if ordinal < 0 else ordinal - 1 - (offset if ordinal > offset else 0)
        return shown[index] if 0 <= index < len(shown) else None
