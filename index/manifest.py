"""What a generation says about itself."""

import datetime as dt
from pathlib import Path

from pydantic import BaseModel, ValidationError

from db.errors import DataError

FORMAT = 1
_FILE = "manifest.json"


class City(BaseModel, frozen=True):
    name: str
    state: str
    region: int
    places: int
    # Enough places to choose from.
    covered: bool
    position: tuple[float, float] | None
    timezone: str | None
    # Other ways in which the data writes it.
    spellings: tuple[str, ...]

    @property
    def key(self) -> str:
        return f"{self.name}, {self.state}" if self.state else self.name


class Manifest(BaseModel, frozen=True):
    format: int = FORMAT
    encoder: str
    # The folder of the encoder, token table and codebook, which outlive a generation.
    embedding: str
    cities: tuple[City, ...]
    reviews: int
    sentences: int
    newest_review: dt.date | None

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(self.model_dump_json(), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        try:
            manifest = cls.model_validate_json((folder / _FILE).read_bytes())
        except (OSError, ValidationError) as error:
            raise damaged(folder) from error
        if manifest.format != FORMAT:
            raise DataError("The index is from another version of goodfork. Run `goodfork build`.")
        return manifest


def region_folder(generation: Path, region: int) -> Path:
    return generation / f"region-{region}"


def damaged(folder: Path) -> DataError:
    return DataError(f"The index in {folder} is missing or damaged. Run `goodfork build --full`.")
