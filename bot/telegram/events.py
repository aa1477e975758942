"""Cut an update down to what the conversation needs, which holds nobody's name."""

import re
from enum import StrEnum, auto

from pydantic import BaseModel
from telegram import Chat, Message, Update
from telegram.constants import ChatID

from bot.conversation import rounded
from bot.messages import LONGEST_MESSAGE
from bot.reviews.drafts import LONGEST_DRAFT
from bot.turn import Diner
from index.geography import Position

UPDATES = (Update.MESSAGE, Update.EDITED_MESSAGE, Update.CALLBACK_QUERY, Update.INLINE_QUERY)
# Senders that stand for many people, to whom nothing personal can be attached.
PLACEHOLDERS = (ChatID.ANONYMOUS_ADMIN, ChatID.FAKE_CHANNEL, ChatID.SERVICE_CHAT)
SECONDS_TO_CORRECT = 300
_CHANGES_SOMETHING = re.compile(
    r"^/(?!find)|\b(?:save|bookmark|add|rate|give|remove|delete)\b", re.I
)


class Kind(StrEnum):
    TEXT = auto()
    LOCATION = auto()
    LIVE_LOCATION = auto()
    TAP = auto()
    INLINE = auto()
    UNREADABLE = auto()


class Event(BaseModel, frozen=True):
    kind: Kind
    user: int
    # None for an inline query, and for a tap under a message that was posted through one.
    chat: int | None = None
    topic: int | None = None
    # Or a button's data.
    text: str = ""
    position: Position | None = None
    query_id: str = ""
    # The message whose button was tapped, if it can still be edited.
    message_id: int | None = None

    @property
    def diner(self) -> Diner:
        return Diner(chat_key(self.user), chat_key(self.chat or self.user))

    @property
    def is_anonymous(self) -> bool:
        return self.user in PLACEHOLDERS


def chat_key(number: int) -> str:
    return f"telegram:{number}"


def event_of(update: Update, username: str) -> Event | None:
    """None for whatever calls for no answer."""
    if inline := update.inline_query:
        return Event(
            kind=Kind.INLINE, user=inline.from_user.id, text=inline.query, query_id=inline.id
        )
    if tap := update.callback_query:
        message = tap.message if isinstance(tap.message, Message) else None
        return Event(
            kind=Kind.TAP,
            user=tap.from_user.id,
            chat=tap.message.chat.id if tap.message else None,
            topic=_topic(message),
            text=tap.data or "",
            query_id=tap.id,
            message_id=message.id if message else None,
        )
    message = update.message or update.edited_message
    if not message or not message.from_user:
        return None
    kind = _kind_of_edit(message) if update.edited_message else _kind_of(message)
    if not kind or (kind is not Kind.LIVE_LOCATION and not _is_for_us(message, username)):
        return None
    first, _, rest = (message.text or "").partition(" ")
    text = rest if first.lower() == f"@{username.lower()}" else message.text or ""
    where = message.location
    return Event(
        kind=kind,
        user=message.from_user.id,
        chat=message.chat.id,
        topic=_topic(message),
        # Half an emoji cannot be stored, and one character past the limit is enough to refuse on.
        text=text.strip()[: LONGEST_DRAFT + 1].encode(errors="replace").decode(),
        position=rounded((where.latitude, where.longitude)) if where else None,
    )


def _kind_of(message: Message) -> Kind | None:
    if message.via_bot:
        # Someone has posted one of our own inline results.
        return None
    if message.location:
        return Kind.LOCATION
    if message.text is not None:
        return Kind.TEXT
    return Kind.UNREADABLE if message.effective_attachment else None


def _kind_of_edit(message: Message) -> Kind | None:
    """A question that is corrected at once is asked again. A command is never run twice."""
    if message.location:
        return Kind.LIVE_LOCATION
    is_recent = (
        (message.edit_date or message.date) - message.date
    ).total_seconds() < SECONDS_TO_CORRECT
    text = message.text or ""
    is_a_question = text and not _CHANGES_SOMETHING.search(text) and len(text) <= LONGEST_MESSAGE
    return Kind.TEXT if is_recent and is_a_question else None


def _is_for_us(message: Message, username: str) -> bool:
    """In a group: commands that name no other bot, mentions, and replies to this bot."""
    first_word = next(iter((message.text or "").lower().split()), "")
    command, _, addressee = first_word.partition("@")
    if command.startswith("/") or first_word.startswith("@"):
        if addressee == username.lower() or (command and not addressee):
            return True
        if command:
            return False
    answered = message.reply_to_message and message.reply_to_message.from_user
    return message.chat.type == Chat.PRIVATE or bool(answered and answered.username == username)


def _topic(message: Message | None) -> int | None:
    return message.message_thread_id if message and message.is_topic_message else None
