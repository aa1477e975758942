"""Fetch updates by long polling. Asking for the next ones is what confirms the last."""

import asyncio
import logging
import time

from telegram import Bot
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from bot.telegram.delivery import seconds_to_wait
from bot.telegram.events import UPDATES
from bot.telegram.intake import Intake
from bot.telegram.metrics import Metrics
from db.errors import DataError

POLL_SECONDS = 25
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 30

logger = logging.getLogger(__name__)


class Poller:
    def __init__(self, bot: Bot, intake: Intake, metrics: Metrics) -> None:
        self._bot, self._intake, self._metrics = bot, intake, metrics
        self._succeeded_at = time.monotonic()

    @property
    def is_stuck(self) -> bool:
        return time.monotonic() > self._succeeded_at + 3 * POLL_SECONDS

    async def run(self) -> None:
        offset, pause = None, FIRST_PAUSE
        while True:
            try:
                with self._metrics.counting_errors():
                    updates = await self._bot.get_updates(
                        offset, timeout=POLL_SECONDS, allowed_updates=UPDATES
                    )
                if updates:
                    await self._intake.take(updates)
            except InvalidToken:
                raise
            except (TelegramError, DataError) as error:
                logger.warning("%s", _explained(error))
                await asyncio.sleep(
                    seconds_to_wait(error) if isinstance(error, RetryAfter) else pause
                )
                pause = min(2 * pause, LONGEST_PAUSE)
            else:
                # Numbers may start lower after a quiet week, so no offset outlasts a quiet spell.
                offset = updates[-1].update_id + 1 if updates else None
                pause, self._succeeded_at = FIRST_PAUSE, time.monotonic()


def _explained(error: Exception) -> str:
    if isinstance(error, Conflict):
        return "Another instance of this bot is running with the same token."
    return str(error) if isinstance(error, DataError) else f"Telegram could not be reached: {error}"
