"""What an operator can say about an import, and the names that the importer knows."""

import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from importlib.resources import files

NAMES = tomllib.loads(files("db").joinpath("data/importing.toml").read_text("utf-8"))
DEFAULT_SOURCE = "yelp"


@dataclass(frozen=True, slots=True)
class ImportOptions:
    # Ids need only be unique within a source.
    source: str = DEFAULT_SOURCE
    # Pairs of a field and the column that holds it. An empty column leaves the field unread.
    columns: Sequence[tuple[str, str]] = ()
    encoding: str = "utf-8-sig"
    # None to tell from the file's own dates.
    day_first: bool | None = None
    # For places that name none.
    city: str = ""
    state: str = ""
    only_cities: Collection[str] = ()
    only_states: Collection[str] = ()
    # Groups of categories, by their names in data/importing.toml.
    without: Collection[str] = ()
    any_category: bool = False
    # Withdraw whatever these files do not hold.
    replace: bool = False
