"""Settings, from the environment or else from `.env` in the current folder."""

import os
from functools import cache
from pathlib import Path

from dotenv import dotenv_values
from platformdirs import user_data_path

from index.home import Home


def setting(name: str) -> str:
    return (os.environ.get(name) or _dotenv().get(name) or "").strip()


def open_home() -> Home:
    folder = Path(setting("GOODFORK_HOME") or user_data_path("goodfork", appauthor=False))
    return Home(folder.expanduser().resolve(), setting("GOODFORK_DATABASE_URL"))


@cache
def _dotenv() -> dict[str, str | None]:
    return dotenv_values(".env", encoding="utf-8-sig")
