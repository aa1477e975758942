"""A reply as plain data, which each adapter shows in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from db.catalogue import Place
from index.results import Pick
from nlp.question.request import Request


class Style(Enum):
    PLAIN = auto()
    HEADING = auto()
    QUOTE = auto()
    ASIDE = auto()
    TABLE = auto()


@dataclass(frozen=True, slots=True)
class Line:
    """Never markup: whatever the text holds is shown as it is."""

    text: str = ""
    style: Style = Style.PLAIN

    def __str__(self) -> str:
        return f"“{self.text}”" if self.style is Style.QUOTE else self.text


class Verb(StrEnum):
    ASK = "ask"
    PAGE = "page"
    TOP = "top"
    ABOUT = "about"
    DETAILS = "details"
    MAP = "map"
    SAVE = "save"
    REMOVE = "remove"
    FAVOURITES = "favourites"


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    # A verb and ids, within Telegram's 64 bytes.
    data: str

    @classmethod
    def to(cls, label: str, verb: Verb, *arguments: object) -> "Button":
        return cls(label, ":".join(map(str, (verb, *arguments))))


@dataclass(frozen=True, slots=True)
class Reply:
    lines: Sequence[Line]
    buttons: Sequence[Sequence[Button]] = ()
    # A PNG.
    picture: bytes | None = None
    pin: Place | None = None
    # It takes the place of the message whose button was tapped.
    replaces: bool = False
    # After a tap, a passing notice is enough.
    brief: bool = False
    # For programs: what was understood, what is offered, and what was asked about.
    request: Request | None = None
    picks: Sequence[Pick] = ()
    about: Sequence[Pick] = ()

    @classmethod
    def saying(cls, *texts: str, brief: bool = False) -> "Reply":
        return cls([Line(text) for text in texts], brief=brief)

    @property
    def text(self) -> str:
        return "\n".join(map(str, self.lines))


PRIVATE_ONLY = Reply.saying("That's personal, so ask me in a private chat.", brief=True)


def in_rows(buttons: Sequence[Button], width: int = 2) -> list[Sequence[Button]]:
    return [buttons[first : first + width] for first in range(0, len(buttons), width)]
