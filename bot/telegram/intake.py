"""Decide who is let in, and store their updates before Telegram is told that they arrived."""

import asyncio
import hmac
import logging
import time
from collections.abc import Callable, Collection, Coroutine, Sequence
from contextlib import suppress
from functools import lru_cache

from aiolimiter import AsyncLimiter
from telegram import Bot, Update
from telegram.error import TelegramError

from bot.telegram.events import Event, Kind, chat_key, event_of
from bot.telegram.inline_answers import InlineAnswers
from bot.telegram.metrics import Metrics
from db.diner_tables import StoredUpdate
from db.diners import Diners
from db.inbox import Inbox

REFUSALS_A_MINUTE = 5
TOO_FAST = "That's more than I can keep up with, so I've left some out. Please slow down."

logger = logging.getLogger(__name__)


class Intake:
    def __init__(
        self,
        bot: Bot,
        diners: Diners,
        allowed: Collection[int] | None,
        inline: InlineAnswers,
        metrics: Metrics,
        wake: Callable[[], None],
    ) -> None:
        """`allowed` holds the ids of users and chats; None lets everyone in."""
        self._bot, self._diners, self._inline, self._metrics = bot, diners, inline, metrics
        self._allowed = None if allowed is None else set(map(chat_key, allowed))
        self._inbox, self._wake = Inbox(diners.database), wake
        self._errands: set[asyncio.Task[None]] = set()
        self._refusals: Callable[[int], AsyncLimiter] = lru_cache(maxsize=10_000)(
            lambda _user: AsyncLimiter(REFUSALS_A_MINUTE)
        )

    async def take(self, updates: Sequence[Update]) -> None:
        """Once this returns, no crash can lose them."""
        inline, refused = await asyncio.to_thread(self._store, updates)
        self._wake()
        for event in inline:
            self._start(self._inline.answer(event))
        for event, reason in refused:
            self._metrics.updates.labels("refused").inc()
            self._start(self._refuse(event, reason))

    def _store(self, updates: Sequence[Update]) -> tuple[list[Event], list[tuple[Event, str]]]:
        inline, refused, stored = [], [], []
        for update in updates:
            if (message := update.message) and message.migrate_to_chat_id:
                self._diners.move_chat(
                    chat_key(message.chat.id), chat_key(message.migrate_to_chat_id)
                )
            if not (event := event_of(update, self._bot.username)):
                continue
            if not self._is_allowed(event):
                refused.append((event, _how_to_get_in(event)))
            elif event.kind is Kind.INLINE:
                inline.append(event)
            else:
                stored.append(self._to_store(update, event))
        excess = self._inbox.add(stored) if stored else []
        return inline, refused + [(Event.model_validate_json(s.event), TOO_FAST) for s in excess]

    def _to_store(self, update: Update, event: Event) -> StoredUpdate:
        # Telegram's numbers start afresh after a quiet week, so a number alone marks no repeat.
        content = event.model_dump_json(exclude_defaults=True)
        key = hmac.digest(
            self._bot.token.encode(), f"{update.update_id} {content}".encode(), "sha256"
        )
        return StoredUpdate(
            key=key.hex()[:32],
            update_id=update.update_id,
            diner=event.diner.id,
            event=content,
            received_at=time.time(),
        )

    def _is_allowed(self, event: Event) -> bool:
        diner, allowed = event.diner, self._allowed
        if (
            allowed is None
            or diner.chat in allowed
            or (diner.id in allowed and not event.is_anonymous)
        ):
            return True
        return not diner.is_alone and self._diners.former_chat(diner.chat) in allowed

    async def _refuse(self, event: Event, reason: str) -> None:
        if event.kind is Kind.LIVE_LOCATION or not self._refusals(event.user).has_capacity():
            return
        await self._refusals(event.user).acquire()
        with suppress(TelegramError):
            if event.kind is Kind.TAP:
                await self._bot.answer_callback_query(event.query_id, reason, show_alert=True)
            elif event.kind is Kind.INLINE:
                await self._bot.answer_inline_query(event.query_id, [], 0, is_personal=True)
            elif event.chat:
                await self._bot.send_message(event.chat, reason, message_thread_id=event.topic)

    def _start(self, errand: Coroutine[None, None, None]) -> None:
        async def logged() -> None:
            try:
                await errand
            except Exception:
                logger.exception("An update could not be handled.")

        task = asyncio.create_task(logged())
        # The event loop holds tasks only weakly.
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)


def _how_to_get_in(event: Event) -> str:
    ids = {} if event.is_anonymous else {event.user: "Your id"}
    if event.chat:
        ids.setdefault(event.chat, "This chat's id")
    telling = " ".join(f"{whose} is {number}." for number, whose in ids.items())
    return f"This bot is private. {telling} Ask its operator to let you in."
