"""Put the Telegram application together, and run it."""

import logging
import re
from collections.abc import Collection
from functools import partial
from typing import Any

from telegram import LinkPreviewOptions, Update
from telegram.constants import ParseMode
from telegram.error import InvalidToken, NetworkError
from telegram.ext import (
    AIORateLimiter,
    Application,
    CallbackQueryHandler,
    Defaults,
    InlineQueryHandler,
    MessageHandler,
    TypeHandler,
    filters,
)

from bot.commands import COMMANDS
from bot.conversation import Conversation
from bot.telegram.handlers import Handlers
from db.errors import DataError

App = Application[Any, Any, Any, Any, Any, Any]
DEFAULT_URL = "https://api.telegram.org/bot"
UPDATES = (Update.MESSAGE, Update.CALLBACK_QUERY, Update.INLINE_QUERY)
RETRIES = 3

logger = logging.getLogger(__name__)


class RedactingFormatter(logging.Formatter):
    """The token is in every request's URL, and so in several libraries' messages."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._secret = re.compile(re.escape(token.rpartition(":")[2]), re.IGNORECASE)

    def format(self, record: logging.LogRecord) -> str:
        return self.redact(super().format(record))

    def redact(self, text: str) -> str:
        # The client lower-cases some errors, and URLs may escape the colon.
        return self._secret.sub("[token]", text)


def application_for(
    conversation: Conversation, token: str, url: str, allowed: Collection[int] | None
) -> App:
    defaults = Defaults(ParseMode.HTML, link_preview_options=LinkPreviewOptions(is_disabled=True))
    application = (
        Application.builder()
        .token(token)
        .base_url(url)
        .defaults(defaults)
        .rate_limiter(AIORateLimiter(max_retries=RETRIES))
        .post_init(partial(_introduce, conversation))
        .build()
    )
    handlers = Handlers(conversation, allowed)
    application.add_handler(TypeHandler(Update, handlers.guard), group=-1)
    application.add_handler(MessageHandler(~filters.StatusUpdate.ALL, handlers.on_message))
    application.add_handler(CallbackQueryHandler(handlers.on_tap))
    application.add_handler(InlineQueryHandler(handlers.on_inline))
    application.add_error_handler(handlers.on_error)
    return application


def serve(
    conversation: Conversation, token: str, url: str, allowed: Collection[int] | None
) -> None:
    """Poll until interrupted."""
    if not re.fullmatch(r"[0-9]+:[A-Za-z0-9_-]+", token):
        raise DataError("TELEGRAM_BOT_TOKEN is not a token. Copy it again from BotFather.")
    handler, formatter = logging.StreamHandler(), RedactingFormatter(token)
    handler.setFormatter(formatter)
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(logging.INFO)
    # A failure to start is reported below in one line, without the library's traceback.
    handler.addFilter(lambda record: "Aborting" not in record.getMessage())
    try:
        application_for(conversation, token, url, allowed).run_polling(allowed_updates=UPDATES)
    except InvalidToken:
        raise DataError("Telegram rejected TELEGRAM_BOT_TOKEN. Check it with BotFather.") from None
    except NetworkError as error:
        reason = formatter.redact(error.message)
        raise DataError(f"Telegram could not be reached: {reason}") from None


async def _introduce(conversation: Conversation, application: App) -> None:
    conversation.link_base = f"{application.bot.link}?start="
    await application.bot.set_my_commands(list(COMMANDS.items()))
    logger.info("Serving as @%s. Press Ctrl-C to stop.", application.bot.username)
