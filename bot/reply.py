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
    WARNING = auto()
    QUOTE = auto()
    ASIDE = auto()
    TABLE = auto()


@dataclass(frozen=True, slots=True)
class Line:
    """Never markup: whatever the text holds is shown as it is."""

    text: str = ""
    style: Style = Style.PLAIN
    # The place that it names, for adapters that can link to one.
    place_id: int | None = None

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
    LIKE = "like"
    SUGGEST = "suggest"
    # The diner's own rating, note and lists for one place.
    MINE = "mine"
    RATE = "rate"
    DISMISS = "dismiss"
    RATINGS = "ratings"
    NOTE = "note"
    FILE = "file"
    UNFILE = "unfile"
    LISTS = "lists"
    NEW_LIST = "newlist"
    RENAME = "rename"
    DELETE_LIST = "dellist"
    RESTORE_LIST = "undellist"
    SHARE = "share"
    UNSHARE = "unshare"
    SHARED = "shared"
    EXPORT = "export"
    BEGIN = "begin"
    NEED = "need"
    REMEMBER = "remember"
    CITY = "city"
    JOIN = "join"
    LEAVE = "leave"
    CHOOSE = "choose"
    FORGET = "forget"
    CANCEL = "cancel"
    REVIEW = "review"
    WRITE = "write"
    FIX = "fix"
    POST = "post"
    DISCARD = "discard"
    PASS_ON = "passon"
    REVIEWS = "reviews"
    MISREAD = "misread"
    LABEL = "label"
    VOLUNTEER = "volunteer"


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    # A verb and ids, within Telegram's 64 bytes.
    data: str

    @classmethod
    def to(cls, label: str, verb: Verb, *arguments: object) -> "Button":
        return cls(label, ":".join(map(str, (verb, *arguments))))


@dataclass(frozen=True, slots=True)
class File:
    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Poll:
    question: str
    options: Sequence[str]


@dataclass(frozen=True, slots=True)
class Letter:
    """A message for another chat. The reply is shown once it has arrived, or else `failure` is."""

    chat: int
    lines: Sequence[Line]
    failure: str


@dataclass(frozen=True, slots=True)
class Reply:
    lines: Sequence[Line]
    buttons: Sequence[Sequence[Button]] = ()
    # A PNG.
    picture: bytes | None = None
    pin: Place | None = None
    files: Sequence[File] = ()
    poll: Poll | None = None
    letter: Letter | None = None
    # It takes the place of the message whose button was tapped.
    replaces: bool = False
    # After a tap, a passing notice is enough.
    brief: bool = False
    # A passing notice besides, which only the diner who tapped sees.
    notice: str = ""
    # All the diner's rows have gone, and that of the message in hand with them.
    erased: bool = False
    # For programs: what was understood, what is offered, and what was asked about.
    request: Request | None = None
    picks: Sequence[Pick] = ()
    has_more: bool = False
    about: Sequence[Pick] = ()

    @classmethod
    def saying(cls, *texts: str, brief: bool = False) -> "Reply":
        return cls([Line(text) for text in texts], brief=brief)

    @property
    def text(self) -> str:
        return "\n".join(map(str, self.lines))


class CannotProceedError(Exception):
    """The turn ends here, with a reply that says why, or asks for what is missing."""

    def __init__(self, reply: Reply | str) -> None:
        self.reply = Reply.saying(reply, brief=True) if isinstance(reply, str) else reply


STALE = "That button has expired. Please ask again."
GONE = "That place is no longer listed."


def in_rows(buttons: Sequence[Button], width: int = 2) -> list[Sequence[Button]]:
    return [buttons[first : first + width] for first in range(0, len(buttons), width)]
