"""What a generation says about itself."""

import datetime as dt
import zlib
from pathlib import Path

from pydantic import BaseModel, ValidationError

from db.errors import DataError

FORMAT = 3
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


class RegionFiles(BaseModel, frozen=True):
    """A region's folder serves one generation after another, until its inputs change."""

    folder: str
    # The fingerprint of all that went into it.
    inputs: int


class ModelFiles(BaseModel, frozen=True):
    """The folders of what was fitted on the corpus, which serve until it has changed much."""

    # It holds the encoder's export, the token table and the codebook.
    embedding: str
    encoder: str
    predictors: str
    # What the predictors were fitted with.
    reviews: int
    enough_votes: int


class _Versioned(BaseModel, frozen=True):
    """All that the manifests of every format have in common."""

    format: int = FORMAT


class Manifest(_Versioned, frozen=True):
    models: ModelFiles
    cities: tuple[City, ...]
    reviews: int
    sentences: int
    newest_review: dt.date | None
    sources: tuple[str, ...]
    regions: dict[int, RegionFiles]
    # How the taste models were trained.
    trained_with: str
    began_at: float
    # Of its folders and its taste files, by name.
    checksums: dict[str, int]

    def is_intact(self, path: Path) -> bool:
        return path.exists() and self.checksums.get(path.name) == checksum(path)

    @property
    def folders(self) -> set[str]:
        regions = (files.folder for files in self.regions.values())
        return {self.models.embedding, self.models.predictors, *regions}

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(self.model_dump_json(), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        try:
            stored = (folder / _FILE).read_bytes()
            if _Versioned.model_validate_json(stored).format == FORMAT:
                return cls.model_validate_json(stored)
        except (OSError, ValidationError) as error:
            raise damaged(folder) from error
        raise DataError("The index is from another version of goodfork. Run `goodfork build`.")


def taste_file(generation: Path, region: int) -> Path:
    return generation / f"taste-{region}.npz"


def checksum(top: Path) -> int:
    """Of a file, or of all the files in a folder and below it."""
    total = 0
    for path in sorted(filter(Path.is_file, [top, *top.rglob("*")])):
        with path.open("rb") as file:
            while block := file.read(2**20):
                total = zlib.crc32(block, total)
    return total


def damaged(folder: Path) -> DataError:
    return DataError(f"The index in {folder} is missing or damaged. Run `goodfork build`.")
