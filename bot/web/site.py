"""What the pages and the API share."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from typing import Annotated

from fastapi import Depends, Request

from bot.conversation import Conversation
from index.guide import Guide
from index.survey import Survey

MOST_RESULTS, LONGEST_TEXT, LONGEST_NAME = 50, 5000, 200


@dataclass
class Site:
    conversation: Conversation
    # The Telegram bot's username, or nothing while that is unknown.
    bot_name: Callable[[], str] = str

    def __post_init__(self) -> None:
        self._surveyed: tuple[Guide, Survey] | None = None
        self._surveying = Lock()

    @property
    def guide(self) -> Guide:
        return self.conversation.guides.current()

    def survey(self, guide: Guide) -> Survey:
        with self._surveying:
            if self._surveyed is None or self._surveyed[0] is not guide:
                self._surveyed = guide, Survey(guide)
            return self._surveyed[1]

    def bot_link(self, payload: str) -> str:
        name = self.bot_name()
        return name and f"https://t.me/{name}?start={payload}"


def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]
