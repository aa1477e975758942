"""Put the Telegram service together, and run it."""

import asyncio
import gc
import hmac
import logging
import re
import signal
import socket
from collections.abc import Collection, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Route
from telegram import LinkPreviewOptions
from telegram.constants import ParseMode
from telegram.error import BadRequest, InvalidToken, NetworkError, RetryAfter, TelegramError
from telegram.ext import AIORateLimiter, Defaults, ExtBot

from bot.commands import COMMANDS
from bot.conversation import Conversation
from bot.listening import listener_on
from bot.telegram.delivery import Delivery, seconds_to_wait
from bot.telegram.dispatcher import Dispatcher
from bot.telegram.endpoints import monitoring_routes, webhook_route
from bot.telegram.events import UPDATES, chat_key
from bot.telegram.inline_answers import InlineAnswers
from bot.telegram.intake import Intake
from bot.telegram.log import redacted, start_logging
from bot.telegram.metrics import Metrics
from bot.telegram.polling import Poller
from db.errors import DataError
from db.inbox import Inbox

DEFAULT_URL = "https://api.telegram.org/bot"
WEBHOOK_PORT = 8080
# One slow answer must not stall the rest. More threads would only contend for the interpreter.
THINKERS = 2
PAUSES_AT_START = (1, 2)

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Service:
    token: str
    api_url: str = ""
    # The ids of users and chats to serve. None serves everyone.
    allowed: Collection[int] | None = None
    # Without one, the bot polls.
    webhook_url: str = ""
    webhook_secret: str = ""
    host: str = "127.0.0.1"
    port: int | None = None
    send_limits: bool = True
    support_chat: int | None = None
    # Where to leave the bot's username, for the web pages' links.
    name_file: Path | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[0-9]+:[A-Za-z0-9_-]+", self.token):
            raise DataError("TELEGRAM_BOT_TOKEN is not a token. Copy it again from BotFather.")
        if not re.fullmatch(r"(?:[A-Za-z0-9_-]{16,256})?", self.webhook_secret):
            raise DataError("GOODFORK_WEBHOOK_SECRET takes 16 to 256 letters, digits, - and _.")

    @property
    def secret(self) -> str:
        """By default it follows from the token, so that replicas agree on it."""
        return self.webhook_secret or hmac.digest(self.token.encode(), b"webhook", "sha256").hex()

    def bot(self) -> ExtBot[Any]:
        defaults = Defaults(
            ParseMode.HTML, link_preview_options=LinkPreviewOptions(is_disabled=True)
        )
        # Its own retries would halt every chat for the sake of one, so the dispatcher retries.
        limiter = AIORateLimiter(max_retries=0) if self.send_limits else None
        url = self.api_url or DEFAULT_URL
        return ExtBot(self.token, url, defaults=defaults, rate_limiter=limiter)

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except InvalidToken:
            raise DataError(
                "Telegram rejected TELEGRAM_BOT_TOKEN. Check it with BotFather."
            ) from None
        except TelegramError as error:
            what = "refused" if isinstance(error, BadRequest) else "could not be reached"
            raise DataError(f"Telegram {what}: {redacted(error.message, self.token)}") from None


def serve(conversation: Conversation, service: Service) -> None:
    """Until interrupted or terminated."""

    async def until_signalled() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        await run(conversation, service, stop)

    start_logging(service.token)
    conversation.warm_up()
    # Each full collection would otherwise stop every thread to walk all that has been loaded.
    gc.freeze()
    with service.explaining_errors():
        asyncio.run(until_signalled())


async def run(conversation: Conversation, service: Service, stop: asyncio.Event) -> None:
    bot = service.bot()
    metrics = Metrics()
    diners = conversation.diners
    inbox = Inbox(diners.database)
    port = service.port or (WEBHOOK_PORT if service.webhook_url else None)
    listening = listener_on(service.host, port) if port else nullcontext()
    with listening as listener, ThreadPoolExecutor(THINKERS) as thinkers:
        try:
            await _introduce(bot, service)
            conversation.link_base = f"{bot.link}?start="
            if service.name_file:
                service.name_file.write_text(bot.username, "utf-8")
            conversation.support_chat = service.support_chat
            delivery = Delivery(bot, metrics, lambda *ids: diners.move_chat(*map(chat_key, ids)))
            dispatcher = Dispatcher(conversation, delivery, metrics, thinkers)
            inline = InlineAnswers(conversation, bot, thinkers)
            intake = Intake(bot, diners, service.allowed, inline, metrics, dispatcher.wake.set)
            poller = None if service.webhook_url else Poller(bot, intake, metrics)

            def check() -> None:
                metrics.waiting.set(inbox.count())
                guide = conversation.guides.current()
                metrics.generation.set(guide.generation)
                guide.region(guide.covered_cities()[0][0].region)
                guide.embed("dinner")
                if poller and poller.is_stuck:
                    raise DataError("No poll of Telegram has succeeded lately.")

            jobs = [dispatcher.run(), stop.wait()]
            routes = monitoring_routes(metrics, check)
            if poller:
                # Only one process can poll, so whoever had updates in hand has died.
                inbox.release_all()
                jobs.append(poller.run())
            else:
                routes.append(webhook_route(service.secret, bot, intake))
            jobs += [_serve_http(routes, listener)] if listener else []
            logger.info("Serving as @%s. Press Ctrl-C to stop.", bot.username)
            await _until_one_ends(jobs)
        finally:
            await bot.shutdown()


async def _introduce(bot: ExtBot[Any], service: Service) -> None:
    """The network is often a moment behind the process that needs it."""
    for pause in (*PAUSES_AT_START, None):
        try:
            await bot.initialize()
            await bot.set_my_commands(list(COMMANDS.items()))
            if service.webhook_url:
                await bot.set_webhook(
                    service.webhook_url, allowed_updates=UPDATES, secret_token=service.secret
                )
            else:
                await bot.delete_webhook()
            return
        except (NetworkError, RetryAfter) as error:
            if pause is None or isinstance(error, BadRequest):
                raise
            await asyncio.sleep(seconds_to_wait(error) if isinstance(error, RetryAfter) else pause)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """They stop the whole service, and not the server alone."""
        yield


async def _serve_http(routes: list[Route], listener: socket.socket) -> None:
    config = uvicorn.Config(
        Starlette(routes=routes),
        log_config=None,
        access_log=False,
        lifespan="off",
        timeout_graceful_shutdown=1,
    )
    server = _Server(config)
    try:
        await server.serve([listener])
    finally:
        if server.started:
            await server.shutdown()


async def _until_one_ends(jobs: list[Coroutine[Any, Any, Any]]) -> None:
    tasks = [asyncio.create_task(job) for job in jobs]
    ended, running = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in running:
        task.cancel()
    await asyncio.gather(*running, return_exceptions=True)
    for task in ended:
        task.result()
