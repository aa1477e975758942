"""Make calls of the Bot API, and do the right thing on each of its errors."""

import asyncio
import datetime as dt
import logging
from collections.abc import Callable

import httpx
from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, InputPollOption
from telegram.error import BadRequest, ChatMigrated, Forbidden, NetworkError, RetryAfter, TimedOut

from bot.telegram.calls import Call
from bot.telegram.metrics import Metrics

logger = logging.getLogger(__name__)


class NotYetError(Exception):
    """What is left should be sent later: after so many seconds, if Telegram has said."""

    def __init__(self, left: list[Call], seconds: float | None) -> None:
        self.left, self.seconds = left, seconds


class Delivery:
    def __init__(self, bot: Bot, metrics: Metrics, move_chat: Callable[[int, int], None]) -> None:
        self._bot, self._metrics, self._move_chat = bot, metrics, move_chat

    async def send(self, calls: list[Call]) -> None:
        """Raises BadRequest for a call that is at fault, and InvalidToken."""
        left = list(calls)
        while left:
            try:
                left[:1] = await self._attempt(left[0])
            except Forbidden:
                logger.info("A chat has blocked or removed the bot.")
                left = left[0].otherwise if left[0].then else []
            except ChatMigrated as moved:
                old, new = left[0].arguments["chat_id"], moved.new_chat_id
                await asyncio.to_thread(self._move_chat, old, new)
                # The message to be edited stayed behind in the old chat.
                left[:1] = left[0].otherwise if "message_id" in left[0].arguments else left[:1]
                for call in (call for call in left if call.arguments.get("chat_id") == old):
                    call.arguments["chat_id"] = new
            except RetryAfter as flood:
                raise NotYetError(left, seconds_to_wait(flood)) from flood
            except BadRequest:
                raise
            except NetworkError as error:
                logger.warning("Telegram could not be reached: %s", error)
                raise NotYetError(left, None) from error

    async def _attempt(self, call: Call) -> list[Call]:
        """Returns whatever must be done in its place."""
        try:
            with self._metrics.counting_errors():
                await getattr(self._bot, call.method)(**_arguments(call))
        except (NetworkError, RetryAfter) as error:
            # A toast is worth neither waiting for nor trying again.
            if call.method == "answer_callback_query":
                return call.otherwise
            if isinstance(error, BadRequest) and call.otherwise:
                # A double tap asks for what is already there.
                return [] if "not modified" in error.message else call.otherwise
            if not _may_have_landed(error):
                raise
        return call.then


def seconds_to_wait(flood: RetryAfter) -> float:
    wait = flood.retry_after
    return wait.total_seconds() if isinstance(wait, dt.timedelta) else wait


def _may_have_landed(error: Exception) -> bool:
    never_left = (httpx.ConnectTimeout, httpx.PoolTimeout)
    return isinstance(error, TimedOut) and not isinstance(error.__cause__, never_left)


def _arguments(call: Call) -> dict[str, object]:
    arguments: dict[str, object] = call.arguments | call.uploads
    if call.buttons:
        arguments["reply_markup"] = InlineKeyboardMarkup(
            [
                [InlineKeyboardButton(t, callback_data=data) for t, data in row]
                for row in call.buttons
            ]
        )
    if "options" in arguments:
        # Or the default of HTML would apply to restaurants' names.
        arguments["options"] = [InputPollOption(text, None) for text in call.arguments["options"]]
    return arguments
