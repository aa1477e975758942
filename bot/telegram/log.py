"""Log to standard error, with neither the token nor anything that a diner wrote."""

import logging
import re
import traceback
from types import TracebackType

from db.errors import DataError

ExceptionInfo = tuple[type[BaseException] | None, BaseException | None, TracebackType | None]


def redacted(text: str, token: str) -> str:
    """The token is in every request's URL, and so in several libraries' messages."""
    # The client lower-cases some errors, and URLs may escape the colon.
    return re.sub(re.escape(token.rpartition(":")[2]), "[token]", text, flags=re.IGNORECASE)


class _DiscreetFormatter(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return redacted(super().format(record), self._token)

    def formatException(self, ei: ExceptionInfo) -> str:  # noqa: N802
        """Where it happened, and its kind. Its message may repeat the diner's."""
        _, error, frames = ei
        if isinstance(error, DataError):
            return str(error)
        return "".join(traceback.format_tb(frames)) + type(error).__name__


def start_logging(token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_DiscreetFormatter(token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(logging.INFO)
    # These two log whole updates, and a traceback for every flood wait.
    for name in ("telegram.Bot", "telegram.ext"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
