"""Build a generation, and publish it whole or not at all."""

import math
import os
import secrets
import shutil
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from tqdm import tqdm

from db.catalogue import Place, Review, ReviewText, fingerprint
from db.errors import DataError
from db.scores import PLACE_TABLES, Derived, ReviewerTaste
from index.embedding import make_embedding
from index.gazetteer import Gazetteer
from index.graded import graded_reviews
from index.home import Corpus
from index.manifest import Manifest, PredictorFiles, RegionFiles, checksum, taste_file
from index.predictor_build import fit_predictors
from index.ratings import Ratings
from index.reading import Models
from index.region_build import Gathered, RegionJob
from index.regions import group_places, members_by_region
from index.taste import Tuning
from index.taste_training import train_taste
from index.vocabulary import vocabulary_of
from index.workers import ThisMachine, Workers
from nlp.resources import DATA, DEFAULT_ENCODER, WEIGHTS

CHANGE_WORTH_A_REFIT = 0.1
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

    `full` fits the token table afresh, as does a change of encoder, and so reads them all.
    """
    corpus.folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(corpus.folder / "build.lock", timeout=0):
            try:
                # What a killed build left may be what fills the disk.
                _remove_unpublished(corpus)
                return _Build(corpus, workers or ThisMachine(), quiet).run(
                    encoder, full, enough_votes
                )
            finally:
                _remove_unpublished(corpus)
    except Timeout:
        raise DataError(f"Another build is running in {corpus.folder}.") from None


class _Build:
    def __init__(self, corpus: Corpus, workers: Workers, quiet: bool) -> None:
        self._corpus, self._workers, self._quiet = corpus, workers, quiet
        self._last, self._tuning = _last_manifest(corpus), Tuning.load(corpus.folder)
        self._trained_with = f"{workers.name}: {self._tuning}"
        self._number = corpus.scores.next_number()
        self._folder = _new_folder(corpus, "generation")

    def run(
        self, encoder: str | None, full: bool, enough_votes: int | None
    ) -> tuple[Manifest, int]:
        corpus, began_at, places = self._corpus, time.time(), self._corpus.catalogue.places()
        if not places:
            raise DataError("There is nothing to build. Run `goodfork import PATH` first.")
        encoder = encoder or (self._last.encoder if self._last else DEFAULT_ENCODER)
        embedding, gazetteer = self._embedding(encoder, full), Gazetteer()
        cities = group_places(places, gazetteer)
        predictors = self._predictors(embedding, enough_votes)
        models = Models(embedding, corpus.folder / predictors.folder)
        regions, read = self._regions(members_by_region(cities), models)
        gathered = Gathered.from_regions(corpus.folder / files.folder for files in regions.values())
        vocabulary_of(cities, gathered, gazetteer, embedding).save(self._folder)
        manifest = Manifest(
            encoder=encoder,
            embedding=embedding.name,
            cities=tuple(cities),
            reviews=gathered.reviews,
            sentences=gathered.sentences,
            newest_review=gathered.newest,
            sources=tuple(sorted({place.source for place in places})),
            regions=regions,
            trained_with=self._trained_with,
            predictors=predictors,
            began_at=began_at,
            checksums={
                path.name: checksum(path)
                for path in (embedding, models.predictors, *self._folder.glob("taste-*"))
            },
        )
        manifest.save(self._folder)
        _flush([self._folder, *(corpus.folder / name for name in manifest.folders)])
        corpus.scores.publish(self._number, self._folder.name)
        return manifest, read

    def _embedding(self, encoder: str, full: bool) -> Path:
        if (
            self._last
            and self._last.encoder == encoder
            and not full
            and self._is_intact(self._last.embedding)
        ):
            return self._corpus.folder / self._last.embedding
        folder = _new_folder(self._corpus, "embedding")
        track = partial(tqdm, desc="Distilling the encoder", unit="step", disable=self._quiet)
        make_embedding(self._corpus.catalogue, encoder, folder, track)
        return folder

    def _predictors(self, embedding: Path, enough_votes: int | None) -> PredictorFiles:
        last, catalogue = (
            self._last.predictors if self._last else PredictorFiles(),
            self._corpus.catalogue,
        )
        enough_votes, reviews = enough_votes or last.enough_votes, catalogue.count(Review)
        is_current = (
            self._last
            and self._last.embedding == embedding.name
            and last.enough_votes == enough_votes
        )
        is_alike = math.isclose(reviews, last.reviews, rel_tol=CHANGE_WORTH_A_REFIT)
        if is_current and is_alike and self._is_intact(last.folder):
            return last
        folder = _new_folder(self._corpus, "predictors")
        for _ in tqdm([folder], desc="Fitting the predictors", unit="step", disable=self._quiet):
            fit_predictors(catalogue, enough_votes, embedding, folder)
        return PredictorFiles(folder=folder.name, reviews=reviews, enough_votes=enough_votes)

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
            before = self._unchanged(inputs)
            if self._last and before is not None:
                files[region] = self._last.regions[before]
                self._carry_over(PLACE_TABLES, before, region)
            else:
                folder, counts = _new_folder(corpus, "region"), list(map(len, reviews))
                jobs[region, inputs] = RegionJob(
                    corpus.catalogue, members, counts, own, models, folder
                )
            self._taste(region, [place for place, _ in members], reviews, before)
        total = sum(sum(job.review_counts) for job in jobs.values())
        with tqdm(
            desc="Reading", total=total, unit=" reviews", smoothing=0, disable=self._quiet
        ) as progress:
            built = self._workers.build_regions(list(jobs.values()), progress.update)
            for ((region, inputs), job), rows in zip(jobs.items(), built, strict=True):
                corpus.scores.add(rows, generation=self._number, region=region)
                files[region] = RegionFiles(
                    folder=job.folder.name, inputs=inputs, checksum=checksum(job.folder)
                )
        return files, len(jobs)

    def _is_intact(self, name: str) -> bool:
        return bool(self._last and self._last.is_intact(self._corpus.folder / name))

    def _unchanged(self, inputs: int) -> int | None:
        """The number that a region had in the last generation, if its files can serve again."""
        for number, files in self._last.regions.items() if self._last else ():
            if files.inputs == inputs and files.are_intact(self._corpus.folder):
                return number
        return None

    def _taste(
        self,
        region: int,
        places: Sequence[Place],
        reviews: Sequence[Sequence[ReviewText]],
        before: int | None,
    ) -> None:
        corpus, file = self._corpus, taste_file(self._folder, region)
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


def _new_folder(corpus: Corpus, kind: str) -> Path:
    folder = corpus.folder / f"{kind}-{corpus.scores.mark()}-{secrets.token_hex(4)}"
    folder.mkdir()
    return folder


def _flush(folders: Collection[Path]) -> None:
    """So that a power cut cannot leave SQL pointing at files that never reached the disk."""
    for folder in folders:
        for path in filter(Path.is_file, folder.rglob("*")):
            with path.open("ab") as file:
                os.fsync(file.fileno())


def _remove_unpublished(corpus: Corpus) -> None:
    in_use = set(corpus.scores.folders())
    for name in list(in_use):
        with suppress(DataError):
            in_use |= Manifest.load(corpus.folder / name).folders
    for folder in corpus.folder.glob(f"*-{corpus.scores.mark()}-*"):
        if folder.name not in in_use:
            shutil.rmtree(folder, ignore_errors=True)
