"""The bot's own HTTP side: the webhook, a health check and metrics."""

import hmac
import logging
from collections.abc import Callable

import orjson
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from telegram import Bot, Update

from bot.telegram.intake import Intake
from bot.telegram.metrics import Metrics
from db.errors import DataError

LARGEST_UPDATE = 2**20
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"

logger = logging.getLogger(__name__)


def monitoring_routes(metrics: Metrics, check: Callable[[], None]) -> list[Route]:
    """`check` brings the gauges up to date, and raises DataError if the bot cannot answer."""

    def is_well() -> bool:
        try:
            check()
        except DataError as error:
            logger.error("%s", error)
            return False
        return True

    def health(_request: Request) -> Response:
        return PlainTextResponse("ok") if is_well() else PlainTextResponse("See the log.", 503)

    def figures(_request: Request) -> Response:
        is_well()
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return [Route("/health", health), Route("/metrics", figures)]


def webhook_route(secret: str, bot: Bot, intake: Intake) -> Route:
    """It takes any path, since a proxy may have changed it."""

    async def receive(request: Request) -> Response:
        if not hmac.compare_digest(
            request.headers.get(SECRET_HEADER, "").encode(), secret.encode()
        ):
            return PlainTextResponse("Wrong secret.", 403)
        body = b""
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > LARGEST_UPDATE:
                    return PlainTextResponse("Larger than any update.", 413)
            update = Update.de_json(orjson.loads(body), bot)
        except (ClientDisconnect, ValueError, TypeError, KeyError, AttributeError):
            return PlainTextResponse("Not an update.", 400)
        try:
            await intake.take([update])
        except DataError as error:
            logger.error("%s", error)
            # Telegram will send it again.
            return PlainTextResponse("It could not be stored.", 503)
        return Response()

    return Route("/{path:path}", receive, methods=["POST"])
