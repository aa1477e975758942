"""The data folder, and the corpora in it."""

from dataclasses import dataclass
from pathlib import Path

from db.catalogue import Catalogue
from db.database import Database
from db.diners import Diners
from db.scores import Scores
from db.yelp import SOURCE

DEMO_SOURCE = "demo"


@dataclass(frozen=True, slots=True)
class Corpus:
    """A catalogue, and the folder that its builds go in."""

    database: Database
    folder: Path
    source: str = SOURCE

    @property
    def fictional(self) -> bool:
        return self.source == DEMO_SOURCE

    @property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.database)

    @property
    def scores(self) -> Scores:
        return Scores(self.database)


class Home:
    def __init__(self, folder: Path, database_url: str | None = None) -> None:
        # Diets are health and religious data.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder = folder
        database = (
            Database(database_url) if database_url else Database.in_file(folder / "goodfork.db")
        )
        self.imported = Corpus(database, folder / "index")
        self.diners = Diners(database)
