"""Answer inline queries. They change nothing and expire in seconds, so they are never stored."""

import asyncio
from concurrent.futures import Executor
from contextlib import suppress

from telegram import (
    Bot,
    InlineQueryResultArticle,
    InlineQueryResultsButton,
    InputTextMessageContent,
)
from telegram.error import TelegramError

from bot.conversation import Conversation
from bot.inline import inline_cards
from bot.telegram.calls import LONGEST_LABEL
from bot.telegram.events import Event
from bot.telegram.markup import messages, shortened

CACHE_SECONDS = 10
PAUSE_SECONDS = 0.2


class InlineAnswers:
    """Each keystroke is a query, so only a diner's latest is worked on."""

    def __init__(self, conversation: Conversation, bot: Bot, thinkers: Executor) -> None:
        self._conversation, self._bot, self._thinkers = conversation, bot, thinkers
        self._latest: dict[int, Event] = {}

    async def answer(self, event: Event) -> None:
        is_being_answered = event.user in self._latest
        self._latest[event.user] = event
        if is_being_answered:
            return
        try:
            await self._send(event)
            while self._latest[event.user] is not event:
                await asyncio.sleep(PAUSE_SECONDS)
                await self._send(event := self._latest[event.user])
        finally:
            del self._latest[event.user]

    async def _send(self, event: Event) -> None:
        cards, hint = await asyncio.get_running_loop().run_in_executor(
            self._thinkers, inline_cards, self._conversation, event.diner, event.text
        )
        results = [
            InlineQueryResultArticle(
                str(card.id),
                card.title,
                InputTextMessageContent(messages(card.lines)[0]),
                description=card.description,
            )
            for card in cards
        ]
        button = InlineQueryResultsButton(shortened(hint, LONGEST_LABEL), start_parameter="inline")
        # The diner has usually typed on by the time an answer is too old.
        with suppress(TelegramError):
            await self._bot.answer_inline_query(
                event.query_id,
                results,
                CACHE_SECONDS,
                is_personal=True,
                button=button if hint else None,
            )
