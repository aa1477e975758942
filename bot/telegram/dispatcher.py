"""Work through the inbox: many diners at once, each in order, and each update exactly once."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from aiolimiter import AsyncLimiter
from telegram.error import BadRequest, InvalidToken, TelegramError

from bot.conversation import Conversation
from bot.reply import Reply
from bot.telegram.calls import Call, calls_for, dumped, loaded
from bot.telegram.delivery import Delivery, NotYetError
from bot.telegram.events import Event, Kind
from bot.telegram.metrics import Metrics
from db.diner_tables import StoredUpdate
from db.errors import DataError
from db.inbox import Inbox

MOST_IN_HAND = 200
# If a process dies, another takes over its updates after this long.
LEASE_SECONDS = 12
IDLE_SECONDS, GRACE_SECONDS = 0.25, 5
MOST_RETRIES, FIRST_DELAY, LONGEST_DELAY = 4, 0.1, 60
# About an hour of trying.
MOST_ATTEMPTS = 70
TURNS_A_MINUTE = 60
APOLOGY = "Sorry, that went wrong. Please try again."

logger = logging.getLogger(__name__)


class _OvertakenError(Exception):
    """Another process has applied this update, so this one's transaction must be undone."""


class Dispatcher:
    def __init__(
        self, conversation: Conversation, delivery: Delivery, metrics: Metrics, thinkers: Executor
    ) -> None:
        self._conversation, self._delivery, self._metrics = conversation, delivery, metrics
        self._inbox = Inbox(conversation.diners.database)
        self._thinkers = thinkers
        self._in_hand: dict[str, asyncio.Task[None]] = {}
        # Still to be written: None for an update that is over, or else when to try it again.
        self._outcomes: dict[str, float | None] = {}
        self._renewed_at = 0.0
        self._pace: Callable[[str], AsyncLimiter] = lru_cache(maxsize=10_000)(
            lambda _diner: AsyncLimiter(TURNS_A_MINUTE)
        )
        self.wake = asyncio.Event()

    async def run(self) -> None:
        """Until cancelled, when it lets the updates in hand finish."""
        try:
            while True:
                self.wake.clear()
                for stored in await self._settle(room=MOST_IN_HAND - len(self._in_hand)):
                    self._in_hand[stored.key] = asyncio.create_task(self._handle(stored))
                with suppress(TimeoutError):
                    async with asyncio.timeout(IDLE_SECONDS):
                        await self.wake.wait()
        finally:
            if self._in_hand:
                await asyncio.wait(self._in_hand.values(), timeout=GRACE_SECONDS)
            for key, task in self._in_hand.items():
                task.cancel()
                self._outcomes.setdefault(key, 0)
            self._in_hand.clear()
            await self._settle(room=0)

    async def _settle(self, room: int) -> list[StoredUpdate]:
        """Write down what has happened, and take more, in one transaction."""
        outcomes = dict(self._outcomes)
        busy = [key for key in self._in_hand if key not in outcomes]
        try:
            taken = await asyncio.to_thread(self._write, outcomes, busy, room)
        except DataError as error:
            logger.error("%s", error)
            await asyncio.sleep(1)
            return []
        for key in outcomes:
            del self._outcomes[key]
            if task := self._in_hand.pop(key, None):
                # A rejected token ends the run.
                await task
        return [stored for stored in taken if stored.key not in self._in_hand]

    def _write(
        self, outcomes: dict[str, float | None], busy: list[str], room: int
    ) -> list[StoredUpdate]:
        inbox, now = self._inbox, time.time()
        self._conversation.tidy()
        with inbox.database.connection(durable=False):
            if over := [key for key, when in outcomes.items() if when is None]:
                inbox.drop(over)
            for key, when in outcomes.items():
                if when is not None:
                    inbox.hold([key], when)
            if busy and now > self._renewed_at + LEASE_SECONDS / 3:
                inbox.hold(busy, now + LEASE_SECONDS)
                self._renewed_at = now
            return inbox.claim(room, now + LEASE_SECONDS) if room else []

    async def _handle(self, stored: StoredUpdate) -> None:
        again: float | None = time.time() + _delay(stored)
        try:
            again = await self._see_through(stored)
        except InvalidToken:
            raise
        except Exception:
            logger.exception("An update could not be handled.")
            again = None if stored.attempts > MOST_ATTEMPTS else again
        finally:
            self._outcomes[stored.key] = again
            self.wake.set()

    async def _see_through(self, stored: StoredUpdate) -> float | None:
        """When to try again, or None if the update is over."""
        event = Event.model_validate_json(stored.event)
        if stored.reply is not None:
            calls = loaded(stored.reply)
        elif stored.retries >= MOST_RETRIES:
            return await self._give_up(event)
        else:
            await self._pace(stored.diner).acquire()
            loop = asyncio.get_running_loop()
            try:
                calls = await loop.run_in_executor(self._thinkers, self._apply, stored, event)
            except _OvertakenError:
                return time.time() + LEASE_SECONDS
        return await self._deliver(stored, event, calls)

    async def _deliver(self, stored: StoredUpdate, event: Event, calls: list[Call]) -> float | None:
        try:
            await self._delivery.send(calls)
        except BadRequest as error:
            logger.error("Telegram refused a reply: %s", error)
            return await self._give_up(event)
        except NotYetError as later:
            wait = later.seconds or _delay(stored)
            if stored.attempts > MOST_ATTEMPTS:
                self._metrics.updates.labels("undelivered").inc()
                return None
            if await asyncio.to_thread(self._inbox.answer, stored.key, dumped(later.left), False):
                return time.time() + wait
            # /forget has left no row to wait in.
            await asyncio.sleep(wait)
            stored.attempts += 1
            return await self._deliver(stored, event, later.left)
        self._metrics.updates.labels("answered").inc()
        self._metrics.seconds.observe(time.time() - stored.received_at)
        return None

    def _apply(self, stored: StoredUpdate, event: Event) -> list[Call]:
        if stored.attempts > 1:
            self._inbox.suspect(stored.key)
        # The update itself is safe on disk, so whatever a power cut undoes is done again.
        with self._inbox.database.connection(durable=False):
            reply = _reply_to(self._conversation, event)
            calls = calls_for(event, reply) if reply else []
            if not self._inbox.answer(stored.key, dumped(calls)) and not (reply and reply.erased):
                raise _OvertakenError
        return calls

    async def _give_up(self, event: Event) -> float | None:
        self._metrics.updates.labels("failed").inc()
        with suppress(TelegramError, NotYetError):
            await self._delivery.send(calls_for(event, self._conversation.say(APOLOGY)))
        return None


def _delay(stored: StoredUpdate) -> float:
    return float(min(LONGEST_DELAY, FIRST_DELAY * 2 ** min(stored.attempts - 1, 20)))


def _reply_to(conversation: Conversation, event: Event) -> Reply | None:
    match event.kind:
        case Kind.TEXT if event.is_anonymous:
            return replace(conversation.ask(event.text), buttons=())
        case Kind.TEXT:
            return conversation.hear(event.diner, event.text)
        case Kind.UNREADABLE:
            return conversation.say("I can only read text and locations. /help has examples.")
        case _ if event.is_anonymous:
            return None
        case Kind.TAP:
            return conversation.tap(event.diner, event.text)
        case Kind.LOCATION if event.position:
            return conversation.locate(event.diner, event.position)
        case Kind.LIVE_LOCATION if event.position:
            conversation.follow(event.diner, event.position)
    return None
