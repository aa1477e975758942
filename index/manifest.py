"""What a generation says about itself."""

import datetime as dt
import zlib
from pathlib import Path

from pydantic import BaseModel, ValidationError

from db.errors import DataError

FORMAT = 2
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
    # Fingerprints of all that went into it, and of its files.
    inputs: int
    checksum: int

    def are_intact(self, parent: Path) -> bool:
        return checksum(parent / self.folder) == self.checksum


class Manifest(BaseModel, frozen=True):
    format: int = FORMAT
    encoder: str
    # The folder of the encoder, token table and codebook, which outlive a generation.
    embedding: str
    cities: tuple[City, ...]
    reviews: int
    sentences: int
    newest_review: dt.date | None
    sources: tuple[str, ...] = ()
    regions: dict[int, RegionFiles] = {}
    # How the taste models were trained.
    trained_with: str = ""

    @property
    def folders(self) -> set[str]:
        return {self.embedding, *(files.folder for files in self.regions.values())}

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


def taste_file(generation: Path, region: int) -> Path:
    return generation / f"taste-{region}.npz"


def checksum(folder: Path) -> int:
    """Of all the files in the folder and below it."""
    total = 0
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        with path.open("rb") as file:
            while block := file.read(2**20):
                total = zlib.crc32(block, total)
    return total


def damaged(folder: Path) -> DataError:
    return DataError(f"The index in {folder} is missing or damaged. Run `goodfork build --full`.")
