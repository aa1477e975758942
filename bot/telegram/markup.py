"""Turn lines into Telegram's HTML, within its limits."""

from collections.abc import Iterator, Sequence
from html import escape

from telegram.constants import MessageLimit

from bot.reply import Line, Style

TAGS = {
    Style.HEADING: "b",
    Style.WARNING: "b",
    Style.QUOTE: "blockquote",
    Style.ASIDE: "i",
    Style.TABLE: "pre",
}


def shortened(text: str, most: int) -> str:
    """To so many UTF-16 units, which is how Telegram counts."""
    units = text.encode("utf-16-le")
    if len(units) <= 2 * most:
        return text
    return units[: 2 * (most - 1)].decode("utf-16-le", errors="ignore") + "…"


def messages(lines: Sequence[Line]) -> list[str]:
    """Nearly always one. A long reply goes on in another, since no warning may be cut."""
    return ["\n".join(map(_html, page)).strip() for page in _pages(lines)]


def _pages(lines: Sequence[Line]) -> Iterator[list[Line]]:
    page: list[Line] = []
    units = 0
    for whole in lines:
        line = Line(shortened(whole.text, MessageLimit.MAX_TEXT_LENGTH - 1), whole.style)
        length = len(line.text.encode("utf-16-le")) // 2 + 1
        is_full = units + length > MessageLimit.MAX_TEXT_LENGTH
        if is_full or len(page) == MessageLimit.MESSAGE_ENTITIES:
            yield from [page] if any(line.text for line in page) else []
            page, units = [], 0
        page.append(line)
        units += length
    yield from [page] if any(line.text for line in page) else []


def _html(line: Line) -> str:
    text = escape(line.text, quote=False)
    tag = TAGS.get(line.style)
    return f"<{tag}>{text}</{tag}>" if tag and text else text
