"""The data folder, and the corpora in it."""

import stat
from dataclasses import dataclass
from pathlib import Path

from db.catalogue import Catalogue
from db.corrections import Corrections
from db.database import Database
from db.diner_reviews import DinerReviews
from db.diners import Diners
from db.errors import DataError
from db.scores import Scores


@dataclass(frozen=True, slots=True)
class Corpus:
    """A catalogue, and the folder that its builds go in."""

    database: Database
    folder: Path
    fictional: bool = False

    @property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.database)

    @property
    def corrections(self) -> Corrections:
        return Corrections(self.database)

    @property
    def diner_reviews(self) -> DinerReviews:
        return DinerReviews(self.database)

    @property
    def scores(self) -> Scores:
        return Scores(self.database)


class Home:
    def __init__(self, folder: Path, database_url: str | None = None) -> None:
        _make_private(folder)
        self.folder = folder
        database = (
            Database(database_url) if database_url else Database.in_file(folder / "goodfork.db")
        )
        self.imported = Corpus(database, folder / "index")
        self.diners = Diners(database)
        self.bot_name_file = folder / "bot-name.txt"


def _make_private(folder: Path) -> None:
    """Diets are health and religious data."""
    folder.mkdir(mode=stat.S_IRWXU, parents=True, exist_ok=True)
    mode = folder.stat().st_mode
    if mode & stat.S_ISVTX:
        raise DataError(f"{folder} is shared with other users. Give goodfork a folder of its own.")
    if mode & (stat.S_IRWXG | stat.S_IRWXO):
        folder.chmod(stat.S_IRWXU)
