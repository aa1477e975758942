"""Carry updates to the conversation, and its replies back."""

import asyncio
import logging
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from telegram import (
    CallbackQuery,
    Chat,
    InlineQueryResultArticle,
    InlineQueryResultsButton,
    InputTextMessageContent,
    Message,
    Update,
)
from telegram.constants import CallbackQueryLimit, ChatID, PollLimit
from telegram.error import BadRequest, Conflict, Forbidden, NetworkError, TelegramError
from telegram.ext import ApplicationHandlerStop, ContextTypes

from bot.conversation import Conversation
from bot.inline import inline_cards
from bot.reply import Reply
from bot.telegram.markup import keyboard, messages, shortened
from bot.turn import Diner

Context = ContextTypes.DEFAULT_TYPE
logger = logging.getLogger(__name__)
# Senders that stand for many people, to whom nothing personal can be attached.
PLACEHOLDERS = (ChatID.ANONYMOUS_ADMIN, ChatID.FAKE_CHANNEL, ChatID.SERVICE_CHAT)
LONGEST_BUTTON_TEXT = 60


class Handlers:
    def __init__(self, conversation: Conversation, allowed: Collection[int] | None) -> None:
        """`allowed` holds the ids of users and chats; None lets everyone in."""
        self._conversation, self._allowed = conversation, allowed

    async def guard(self, update: Update, context: Context) -> None:
        user, chat, message = update.effective_user, update.effective_chat, update.message
        if user is None or (message and not _is_for_us(message, context.bot.username)):
            raise ApplicationHandlerStop
        ids = {} if user.id in PLACEHOLDERS else {user.id: "Your id"}
        if chat:
            ids.setdefault(chat.id, "This chat's id")
        if self._allowed is None or not ids.keys().isdisjoint(self._allowed):
            return
        telling = " ".join(f"{whose} is {number}." for number, whose in ids.items())
        refusal = f"This bot is private. {telling} Ask its operator to let you in."
        # A refusal that fails to arrive must not let the update through.
        with suppress(TelegramError):
            if update.callback_query:
                await update.callback_query.answer(refusal, show_alert=True)
            elif update.inline_query:
                await update.inline_query.answer([], is_personal=True, cache_time=0)
            elif message:
                await message.reply_text(refusal)
        raise ApplicationHandlerStop

    async def on_message(self, update: Update, context: Context) -> None:
        message, conversation = update.message, self._conversation
        if not message or not message.from_user:
            return
        diner = _diner(message.from_user.id, message.chat.id)
        if message.location:
            position = message.location.latitude, message.location.longitude
            reply = await asyncio.to_thread(conversation.locate, diner, position)
        elif message.text is None:
            reply = conversation.say("I can only read text and locations. /help has examples.")
        elif message.from_user.id in PLACEHOLDERS:
            reply = await asyncio.to_thread(conversation.ask, message.text)
            reply = replace(reply, buttons=())
        else:
            text = message.text.removeprefix(f"@{context.bot.username}")
            reply = await asyncio.to_thread(conversation.hear, diner, text)
        await _send(message.chat, reply, _topic(message))

    async def on_tap(self, update: Update, _context: Context) -> None:
        query, chat = update.callback_query, update.effective_chat
        if not query:
            return
        diner = _diner(query.from_user.id, chat.id if chat else query.from_user.id)
        reply = await asyncio.to_thread(self._conversation.tap, diner, query.data or "")
        notice = " ".join(reply.text.split()) if reply.brief else reply.notice
        try:
            await query.answer(
                shortened(notice, CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH)
            )
            if reply.brief:
                return
        except NetworkError:
            # The tap is too old to answer, or that timed out, but the diner should still hear.
            if reply.brief and not diner.is_alone:
                return
        if chat and not (reply.replaces and await _edited(query, reply)):
            await _send(chat, reply, _topic(query.message))

    async def on_inline(self, update: Update, _context: Context) -> None:
        query = update.inline_query
        if not query:
            return
        diner = _diner(query.from_user.id, query.from_user.id)
        cards, hint = await asyncio.to_thread(inline_cards, self._conversation, diner, query.query)
        results = [
            InlineQueryResultArticle(
                str(card.place_id),
                card.title,
                InputTextMessageContent(messages(card.lines)[0]),
                description=card.description,
            )
            for card in cards
        ]
        button = InlineQueryResultsButton(
            shortened(hint, LONGEST_BUTTON_TEXT), start_parameter="inline"
        )
        # The diner has usually typed on by the time an answer is too old.
        with suppress(BadRequest):
            await query.answer(
                results, is_personal=True, cache_time=10, button=button if hint else None
            )

    async def on_error(self, update: object, context: Context) -> None:
        error = context.error
        if isinstance(error, Conflict):
            logger.error("Another instance of this bot is running with the same token.")
        elif isinstance(error, Forbidden):
            logger.info("A chat has blocked or removed the bot.")
        elif isinstance(error, NetworkError) and not isinstance(error, BadRequest):
            logger.warning("Telegram could not be reached: %s", error)
        else:
            logger.error("An update could not be handled.", exc_info=error)
            if isinstance(update, Update) and update.effective_chat:
                with suppress(TelegramError):
                    apology = self._conversation.say("Sorry, that went wrong. Please try again.")
                    await _send(update.effective_chat, apology, _topic(update.effective_message))


def _diner(user_id: int, chat_id: int) -> Diner:
    return Diner(f"telegram:{user_id}", f"telegram:{chat_id}")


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


def _topic(message: object) -> int | None:
    if isinstance(message, Message) and message.is_topic_message:
        return message.message_thread_id
    return None


async def _send(chat: Chat, reply: Reply, topic: int | None) -> None:
    if reply.pin:
        title, address, *notices = (line.text for line in reply.lines if line.text)
        latitude, longitude = reply.pin.latitude, reply.pin.longitude
        address = " · ".join([address, *notices])
        await chat.send_venue(latitude, longitude, title, address, message_thread_id=topic)
        return
    *earlier, last = messages(reply.lines)
    for text in earlier:
        await chat.send_message(text, message_thread_id=topic)
    await chat.send_message(last, reply_markup=keyboard(reply), message_thread_id=topic)
    for file in reply.files:
        await chat.send_document(file.content, filename=file.name, message_thread_id=topic)
    if reply.poll:
        options = [shortened(option, PollLimit.MAX_OPTION_LENGTH) for option in reply.poll.options]
        await chat.send_poll(reply.poll.question, options, message_thread_id=topic)
    if reply.picture:
        caption = messages([reply.lines[0], reply.lines[-1]])[0]
        await chat.send_photo(reply.picture, caption, message_thread_id=topic)


async def _edited(query: CallbackQuery, reply: Reply) -> bool:
    first, *rest = messages(reply.lines)
    if rest or not isinstance(query.message, Message):
        return False
    try:
        await query.edit_message_text(first, reply_markup=keyboard(reply))
    except BadRequest as error:
        # A double tap asks for what is already there.
        return "not modified" in error.message
    return True
