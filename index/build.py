"""Build a generation, and publish it whole or not at all."""

import shutil
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from tqdm import tqdm

from db.catalogue import Place, ReviewText, fingerprint
from db.errors import DataError
from db.scores import PLACE_TABLES, Derived, ReviewerTaste
from index.folders import flush, new_folder, remove_unpublished
from index.gazetteer import Gazetteer
from index.graded import graded_reviews
from index.home import Corpus
from index.manifest import Manifest, RegionFiles, checksum, taste_file
from index.model_build import models_for
from index.ratings import Ratings
from index.reading import Models
from index.region_build import Gathered, RegionJob
from index.regions import group_places, members_by_region
from index.taste import Tuning
from index.taste_training import train_taste
from index.vocabulary import vocabulary_of
from index.workers import ThisMachine, Workers
from nlp.resources import DATA, WEIGHTS

Members = Sequence[tuple[Place, str]]


def build(
    corpus: Corpus,
    encoder: str | None = None,
    full: bool = False,
    quiet: bool = False,
    workers: Workers | None = None,
    enough_votes: int | None = None,
) -> tuple[Manifest, int]:
    """What was published, and how many of its regions had to be read.

    `full` keeps nothing of the last build.
    """
    corpus.folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(corpus.folder / "build.lock", timeout=0):
            try:
                # What a killed build left may be what fills the disk.
                remove_unpublished(corpus)
                return _Build(corpus, workers or ThisMachine(), full, quiet).run(
                    encoder, enough_votes
                )
            finally:
                remove_unpublished(corpus)
    except Timeout:
        raise DataError(f"Another build is running in {corpus.folder}.") from None


class _Build:
    def __init__(self, corpus: Corpus, workers: Workers, full: bool, quiet: bool) -> None:
        self._corpus, self._workers, self._full, self._quiet = corpus, workers, full, quiet
        self._last = _last_manifest(corpus)
        self._tuning = Tuning.load(corpus.folder)
        self._trained_with = f"{workers.name}: {self._tuning}"
        self._number = corpus.scores.next_number()
        self._folder = new_folder(corpus, "generation")

    def run(self, encoder: str | None, enough_votes: int | None) -> tuple[Manifest, int]:
        corpus = self._corpus
        began_at = time.time()
        places = corpus.catalogue.places()
        if not places:
            raise DataError("There is nothing to build. Run `goodfork import PATH` first.")
        fitted = models_for(corpus, self._last, encoder, enough_votes, self._full, self._quiet)
        models = Models(corpus.folder / fitted.embedding, corpus.folder / fitted.predictors)
        gazetteer = Gazetteer()
        cities = group_places(places, gazetteer)
        regions, read = self._regions(members_by_region(cities), models)
        region_folders = [corpus.folder / files.folder for files in regions.values()]
        gathered = Gathered.from_regions(region_folders)
        vocabulary_of(cities, gathered, gazetteer, models.embedding).save(self._folder)
        folders = [models.embedding, models.predictors, *region_folders]
        manifest = Manifest(
            models=fitted,
            cities=tuple(cities),
            reviews=gathered.reviews,
            sentences=gathered.sentences,
            newest_review=gathered.newest,
            sources=tuple(sorted({place.source for place in places})),
            regions=regions,
            trained_with=self._trained_with,
            began_at=began_at,
            checksums=self._checksums(folders),
        )
        manifest.save(self._folder)
        flush([self._folder, *folders])
        corpus.scores.publish(self._number, self._folder.name)
        return manifest, read

    def _regions(
        self, regions: Mapping[int, Members], models: Models
    ) -> tuple[dict[int, RegionFiles], int]:
        corpus, files, jobs = self._corpus, {}, {}
        readers = fingerprint(
            version("goodfork"), checksum(DATA), checksum(WEIGHTS), models.embedding.name
        )
        corrections = [correction for correction in corpus.corrections.all() if correction.counts]
        for region, members in regions.items():
            place_ids = dict.fromkeys(place.id for place, _ in members)
            reviews = graded_reviews(corpus.catalogue, list(place_ids), texts=False)
            own = [correction for correction in corrections if correction.place_id in place_ids]
            verdicts = [(correction.id, correction.accepted) for correction in own]
            inputs = fingerprint(readers, verdicts, *map(_inputs_of_place, members, reviews))
            earlier = self._earlier(members)
            before = next((number for number, old in earlier.items() if old.inputs == inputs), None)
            if before is not None:
                files[region] = earlier[before]
                self._carry_over(PLACE_TABLES, before, region)
            else:
                folder = new_folder(corpus, "region")
                files[region] = RegionFiles(folder=folder.name, inputs=inputs)
                jobs[region] = RegionJob(
                    catalogue=corpus.catalogue,
                    members=members,
                    review_counts=list(map(len, reviews)),
                    corrections=own,
                    models=models,
                    earlier=tuple(corpus.folder / old.folder for old in earlier.values()),
                    folder=folder,
                )
            self._taste(region, [place for place, _ in members], reviews, before)
        total = sum(sum(job.review_counts) for job in jobs.values())
        with tqdm(
            desc="Reading", total=total, unit=" reviews", smoothing=0, disable=self._quiet
        ) as progress:
            built = self._workers.build_regions(list(jobs.values()), progress.update)
            for region, rows in zip(jobs, built, strict=True):
                corpus.scores.add(rows, generation=self._number, region=region)
        return files, len(jobs)

    def _checksums(self, folders: Sequence[Path]) -> dict[str, int]:
        # A folder that the last build had was checked before it was kept.
        known = self._last.checksums if self._last else {}
        tastes = {file.name: checksum(file) for file in self._folder.glob("taste-*")}
        return tastes | {f.name: known.get(f.name) or checksum(f) for f in folders}

    def _earlier(self, members: Members) -> dict[int, RegionFiles]:
        """The last generation's regions that had any of these cities, if their files are intact."""
        if self._last is None or self._full:
            return {}
        last, cities = self._last, {city for _, city in members}
        numbers = {city.region for city in last.cities if city.key in cities}
        found = {number: last.regions[number] for number in numbers}
        return {n: f for n, f in found.items() if last.is_intact(self._corpus.folder / f.folder)}

    def _taste(
        self,
        region: int,
        places: Sequence[Place],
        reviews: Sequence[Sequence[ReviewText]],
        before: int | None,
    ) -> None:
        corpus = self._corpus
        file = taste_file(self._folder, region)
        if self._last and before is not None and self._last.trained_with == self._trained_with:
            old = taste_file(corpus.folder / corpus.scores.folders()[0], before)
            if self._last.is_intact(old):
                shutil.copyfile(old, file)
                self._carry_over([ReviewerTaste], before, region)
                return
        ratings = Ratings.of([place.id for place in places], reviews)
        fit = train_taste(ratings, self._tuning, self._workers.factorise)
        fit.taste.save(file)
        rows = list(fit.rows(np.array([place.is_open is False for place in places])))
        corpus.scores.add({ReviewerTaste: rows}, generation=self._number, region=region)

    def _carry_over(self, tables: Sequence[type[Derived]], before: int, region: int) -> None:
        self._corpus.scores.carry_over(tables, (self._number - 1, before), (self._number, region))


def _inputs_of_place(member: tuple[Place, str], reviews: Sequence[ReviewText]) -> int:
    # A review's id stands for its text, which never changes.
    place, city = member
    return fingerprint(
        *(getattr(place, name) for name in Place.model_fields), city, sorted(reviews)
    )


def _last_manifest(corpus: Corpus) -> Manifest | None:
    for folder in corpus.scores.folders()[:1]:
        with suppress(DataError):
            return Manifest.load(corpus.folder / folder)
    return None
