"""The names that one corpus gives the parser: its cities, cuisines, dishes and places."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import orjson

_FILE = "vocabulary.json"


def state_of(city: str) -> str:
    """The last part of a key such as "Mesa, AZ"."""
    return city.rpartition(", ")[2]


class Town(NamedTuple):
    """A real town, whether or not the corpus covers it."""

    name: str
    # A US state's code, or else the country's.
    state: str
    population: int
    latitude: float
    longitude: float


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """Names are keyed by `name_key`, and foods by their keywords. A city is "Name, STATE"."""

    # The corpus's cities, largest first, under each of their spellings.
    cities: dict[str, list[str]]
    # Postcodes and neighbourhoods, with the cities that they lie in.
    districts: dict[str, list[str]]
    towns: dict[str, list[Town]]
    states: dict[str, str]
    # The label, and the categories that satisfy it.
    cuisines: dict[str, tuple[str, list[str]]]
    dishes: dict[str, str]
    # The name's key, the place's id and its city, sorted.
    places: list[tuple[str, int, str]]
    # The ids of those that have closed for good.
    closed: list[int]
    word_counts: dict[str, int]
    english: str

    def towns_named(self, name: str) -> list[Town]:
        # JSON gives plain lists, and converting them all would slow the start.
        return [Town(*town) for town in self.towns.get(name, [])]

    def is_english(self, word: str) -> bool:
        return f" {word} " in self.english

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(orjson.dumps(self, default=list))

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        return cls(**orjson.loads((folder / _FILE).read_bytes()))
