"""Build a generation, and publish it whole or not at all."""

import os
import secrets
import shutil
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm import tqdm

from db.catalogue import Place
from db.errors import DataError
from db.scores import ReviewerTaste
from index.embedding import make_embedding
from index.gazetteer import Gazetteer
from index.home import Corpus
from index.manifest import Manifest, region_folder
from index.region_build import Gathered, RegionBuild
from index.regions import group_places
from index.taste_training import train_taste
from index.vocabulary import vocabulary_of
from nlp.resources import DEFAULT_ENCODER


def build(
    corpus: Corpus, encoder: str | None = None, full: bool = False, quiet: bool = False
) -> Manifest:
    """`full` fits the token table afresh, as does a change of encoder."""
    corpus.folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(corpus.folder / "build.lock", timeout=0):
            try:
                return _build(corpus, encoder, full, quiet)
            finally:
                _remove_unpublished(corpus)
    except Timeout:
        raise DataError(f"Another build is running in {corpus.folder}.") from None


def _build(corpus: Corpus, encoder: str | None, full: bool, quiet: bool) -> Manifest:
    places = corpus.catalogue.places()
    if not places:
        raise DataError("There is nothing to build. Run `goodfork import PATH` first.")
    last = _last_manifest(corpus)
    encoder = encoder or (last.encoder if last else DEFAULT_ENCODER)
    if last and last.encoder == encoder and not full:
        embedding = corpus.folder / last.embedding
    else:
        embedding = _new_folder(corpus, "embedding")
        track = partial(tqdm, desc="Distilling the encoder", unit="step", disable=quiet)
        make_embedding(corpus.catalogue, encoder, embedding, track)

    number, folder = corpus.scores.next_number(), _new_folder(corpus, "generation")
    gazetteer = Gazetteer()
    cities = group_places(places, gazetteer)
    regions: defaultdict[int, list[tuple[Place, str]]] = defaultdict(list)
    for city, members in cities.items():
        regions[city.region] += [(place, city.key) for place in members]
    gathered, counts = Gathered(), corpus.catalogue.review_counts()
    total = sum(counts.values())
    with tqdm(desc="Reading", total=total, unit=" reviews", smoothing=0, disable=quiet) as progress:
        for region, region_members in regions.items():
            region_build = RegionBuild(region_members, embedding, gathered)
            region_build.read(corpus.catalogue, counts, progress.update)
            rows = region_build.save(region_folder(folder, region))
            corpus.scores.add(rows, generation=number, region=region)

    closed = [place.is_open is False for place in places]
    taste, tastes = train_taste(gathered.ratings, [place.id for place in places], closed)
    taste.save(folder)
    corpus.scores.add({ReviewerTaste: tastes}, generation=number)
    vocabulary_of(cities, gathered, gazetteer, embedding).save(folder)
    manifest = Manifest(
        encoder=encoder,
        embedding=embedding.name,
        cities=tuple(cities),
        reviews=gathered.reviews,
        sentences=gathered.sentences,
        newest_review=gathered.newest,
    )
    manifest.save(folder)
    _flush([embedding, folder])
    corpus.scores.publish(number, folder.name)
    return manifest


def _last_manifest(corpus: Corpus) -> Manifest | None:
    for folder in corpus.scores.folders()[:1]:
        with suppress(DataError):
            return Manifest.load(corpus.folder / folder)
    return None


def _new_folder(corpus: Corpus, kind: str) -> Path:
    folder = corpus.folder / f"{kind}-{secrets.token_hex(4)}"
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
            in_use.add(Manifest.load(corpus.folder / name).embedding)
    for pattern in ("generation-*", "embedding-*"):
        for folder in corpus.folder.glob(pattern):
            if folder.name not in in_use:
                shutil.rmtree(folder, ignore_errors=True)
