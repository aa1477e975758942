"""The word lists and weights that ship with the package."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DATA = Path(__file__).with_name("data")
WEIGHTS = Path(__file__).with_name("weights")
TRAINING = Path(__file__).with_name("training")


@cache
def settings(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))


@cache
def word_list(name: str, file: str = "words") -> frozenset[str]:
    return frozenset(settings(file)[name].split())
