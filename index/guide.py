"""A published generation, opened for answering."""

import datetime as dt
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import TypeVar
from zipfile import BadZipFile
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from db.catalogue import Place, fingerprint
from db.errors import DataError
from index.diner_reports import DinerReports
from index.geography import Position, kilometres
from index.home import Corpus
from index.manifest import City, Manifest, damaged, taste_file
from index.region import Region
from index.review_facts import REVIEWS
from index.taste import Taste
from nlp.onnx_model import FLOAT, OnnxModel
from nlp.predictors.model import Predictors
from nlp.question.locations import Locations
from nlp.question.parser import Parser
from nlp.question.sheet import PHRASES
from nlp.question.vocabulary import Vocabulary
from nlp.words import Floats

Loaded = TypeVar("Loaded")
Clock = Callable[[], dt.datetime]


def system_clock() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


class Guide:
    """Regions are loaded when they are first asked about."""

    def __init__(self, corpus: Corpus, generation: int, folder: Path, clock: Clock) -> None:
        self.corpus, self.generation, self._folder, self._clock = corpus, generation, folder, clock
        self.manifest = Manifest.load(folder)
        self.cities = {city.key: city for city in self.manifest.cities}
        self.vocabulary = self._loaded(lambda: Vocabulary.load(folder))
        self.parser = Parser(self.vocabulary)
        self._names = {place_id: name for name, place_id, _ in self.vocabulary.places}
        self._city_keys = {place_id: city for _, place_id, city in self.vocabulary.places}
        self._places: dict[int, Sequence[Place]] = {}
        self._regions: dict[int, Region] = {}
        self._diner_reports: dict[int, tuple[tuple[object, ...], DinerReports]] = {}
        self._loading = Lock()

    def region(self, number: int) -> Region:
        if number not in self._regions:
            with self._loading:
                if number not in self._regions:
                    self._regions[number] = self.open_region(number)
        return self._regions[number]

    def places(self, region: int) -> Sequence[Place]:
        """Without opening the region's indexes."""
        if region not in self._places:
            self._places[region] = self.corpus.scores.places(self.generation, region)
        return self._places[region]

    def open_region(self, number: int) -> Region:
        folder, scores = self._folder_of(number), self.corpus.scores
        taste = self._loaded(lambda: Taste.load(taste_file(self._folder, number)))
        return self._loaded(
            lambda: Region(
                folder, scores, self.generation, number, self.places(number), self._names, taste
            )
        )

    def review_facts(self, region: int) -> NDArray[np.void]:
        facts: NDArray[np.void] = self._loaded(lambda: np.load(self._folder_of(region) / REVIEWS))
        return facts

    def diner_reports(self, region: Region) -> DinerReports:
        """Those written before this build. One that is deleted or hidden goes at once."""
        reviews, before = self.corpus.diner_reviews, self.manifest.began_at
        stamp = reviews.stamp(before)
        held, reports = self._diner_reports.get(region.number, ((), None))
        if reports is None or held != stamp:
            reports = DinerReports(region.positions, reviews.shown(before))
            self._diner_reports[region.number] = stamp, reports
        return reports

    @cached_property
    def predictors(self) -> Predictors:
        folders = (
            self.corpus.folder / name
            for name in (self.manifest.models.predictors, self.manifest.models.embedding)
        )
        return self._loaded(lambda: Predictors(*folders))

    def city_of(self, place_id: int) -> City | None:
        """None for a place that this generation lacks."""
        return self.cities.get(self._city_keys.get(place_id, ""))

    def find(self, place_id: int) -> tuple[Region, int]:
        """The region and position of a place that this generation has."""
        region = self.region(self.cities[self._city_keys[place_id]].region)
        return region, region.positions[place_id]

    def place_id_of(self, source_id: str) -> int | None:
        ids = (fingerprint(source, source_id) for source in self.manifest.sources)
        return next(filter(self.city_of, ids), None)

    def place(self, place_id: int) -> Place:
        region, position = self.find(place_id)
        return region.places[position]

    def locate(self, name: str) -> Locations:
        """Of text that is known to name a city or a state. In a question, IN and OR are words."""
        exact = [key for key, city in self.cities.items() if name in (key, city.state)]
        return (
            Locations(cities=[[key] for key in exact])
            if exact
            else self.parser.parse(f"in {name}").locations
        )

    def covered_cities(self, near: Position | None = None) -> list[tuple[City, float | None]]:
        """Nearest first, with the kilometres to each; or else largest first."""
        cities = sorted((c for c in self.cities.values() if c.covered), key=lambda c: -c.places)
        placed = [city for city in cities if city.position]
        if near is None or not placed:
            return [(city, None) for city in cities]
        distances = kilometres(near, np.array([city.position for city in placed]))
        return [(placed[n], float(distances[n])) for n in np.argsort(distances)]

    def local_time(self, city: City) -> dt.datetime | None:
        return self._clock().astimezone(ZoneInfo(city.timezone)) if city.timezone else None

    @cached_property
    def embed(self) -> Callable[[str], Floats]:
        """Follow-ups and further pages ask for the same words again."""
        encoder = self._encoder
        return lru_cache(maxsize=1024)(lambda text: encoder([text])[0])

    def is_about_dining(self, text: str) -> bool:
        dining, other = (examples @ self.embed(text) for examples in self._examples)
        return bool(dining.max() > other.max())

    @cached_property
    def _encoder(self) -> OnnxModel:
        folder = self.corpus.folder / self.manifest.models.embedding
        try:
            # Float, because int8 is least accurate on the shortest inputs.
            return OnnxModel(folder, FLOAT)
        except Exception as error:  # Neither ONNX Runtime nor tokenizers raises anything narrower.
            raise damaged(folder) from error

    @cached_property
    def _examples(self) -> tuple[Floats, Floats]:
        examples = PHRASES["examples"]
        return self._encoder(examples["dining"]), self._encoder(examples["other"])

    def _folder_of(self, region: int) -> Path:
        return self.corpus.folder / self.manifest.regions[region].folder

    def _loaded(self, load: Callable[[], Loaded]) -> Loaded:
        try:
            return load()
        except (OSError, ValueError, EOFError, RuntimeError, BadZipFile) as error:
            raise damaged(self.corpus.folder) from error


class Guides:
    """Hands out the current generation, moving on when a build publishes the next."""

    def __init__(self, corpus: Corpus, clock: Clock = system_clock) -> None:
        self.corpus, self._clock = corpus, clock
        self._guide: Guide | None = None
        self._opening = Lock()

    def current(self) -> Guide:
        published = self.corpus.scores.current()
        if published is None:
            raise DataError("The imported data has not been built yet. Run `goodfork build`.")
        number, folder = published
        with self._opening:
            if self._guide is None or self._guide.generation < number:
                self._guide = Guide(self.corpus, number, self.corpus.folder / folder, self._clock)
            return self._guide
