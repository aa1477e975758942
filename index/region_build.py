"""Build one region: its index files, and its rows of scores."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from pydantic import BaseModel

from db.catalogue import Catalogue, Place, ReviewText, Row
from db.corrections import Correction
from db.scores import Derived, PlaceAspect, PlaceDiet, PlaceSummary, ReviewDiet, SentenceDiet
from index.aspect_scores import place_aspects
from index.diet_scores import place_diets
from index.graded import graded_reviews
from index.keywords import KeywordWriter
from index.reading import Models, Reading, read_places
from index.review_facts import REVIEWS, review_facts
from index.sentence_facts import PLACES, SENTENCES
from index.stance_memory import JUDGEMENTS
from index.vectors import Codebook, VectorWriter
from nlp.token_table import unit
from nlp.words import Floats, Integers

REVIEWS_PER_CHUNK = 4000
PLACES_PER_CHUNK = 2000
DISHES_PER_PLACE = 12
LEAST_RATED_SHARE = 0.25
# As many average sentences are added to each place's own, so one odd review cannot define it.
PRIOR_SENTENCES = 20


Tables = dict[type[Derived], list[Row]]
_GATHERED = "gathered.json"
# The arrays of a Reading, which are joined from chunk to chunk.
_JOINED = (
    *("sentences", "judgements"),
    *("sentence_counts", "vector_sums", "mood_sums", "reviewers", "praise", "blame"),
)


class Gathered(BaseModel):
    """What a region hands on to the steps that span the whole corpus."""

    word_counts: Counter[str] = Counter()
    orders: Counter[str] = Counter()
    reviews: int = 0
    sentences: int = 0
    newest: dt.date | None = None

    @classmethod
    def from_regions(cls, folders: Iterable[Path]) -> "Gathered":
        total = cls()
        for folder in folders:
            part = cls.model_validate_json((folder / _GATHERED).read_bytes())
            total.word_counts += part.word_counts
            total.orders += part.orders
            total.reviews += part.reviews
            total.sentences += part.sentences
            total.newest = max(filter(None, (total.newest, part.newest)), default=None)
        return total


@dataclass(frozen=True, slots=True)
class RegionJob:
    """All that another process needs to build a region."""

    catalogue: Catalogue
    # The region's places, each with its city, and the number of reviews of each.
    members: Sequence[tuple[Place, str]]
    review_counts: Sequence[int]
    corrections: Sequence[Correction]
    models: Models
    # The folders of earlier builds of these cities.
    earlier: tuple[Path, ...]
    folder: Path


def build_region(
    job: RegionJob, processes: int = 1, advance: Callable[[int], object] = lambda _reviews: None
) -> Tables:
    """Write the index files, and return the rows to store."""
    region = _Region(job.members, job.models.embedding)
    counts = {place.id: n for (place, _), n in zip(job.members, job.review_counts, strict=True)}
    chunks = list(_chunks(counts))
    tasks = (
        delayed(read_places)(
            region.noted(graded_reviews(job.catalogue, chunk)),
            job.models,
            job.corrections,
            job.earlier,
        )
        for chunk in chunks
    )
    workers = Parallel(min(processes, len(chunks)), return_as="generator", batch_size=1)
    for reading, chunk in zip(workers(tasks), chunks, strict=True):
        region.add(reading)
        advance(sum(counts[place_id] for place_id in chunk))
    return region.save(job.folder)


class _Region:
    def __init__(self, members: Sequence[tuple[Place, str]], embedding: Path) -> None:
        self._members, self._gathered = members, Gathered()
        self._vectors = VectorWriter(Codebook.load(embedding), len(members))
        self._keywords = KeywordWriter()
        self._summaries: list[Row] = []
        self._sentence_diets: list[Row] = []
        self._review_diets: list[Row] = []
        self._arrays: defaultdict[str, list[Any]] = defaultdict(list)
        self._dishes: list[list[str]] = []

    def save(self, folder: Path) -> Tables:
        (folder / _GATHERED).write_text(self._gathered.model_dump_json(), "utf-8")
        # Each of these lets go of its memory before the next needs more.
        for name, file in (
            ("sentences", SENTENCES),
            ("judgements", JUDGEMENTS),
            ("reviews", REVIEWS),
        ):
            np.save(folder / file, np.concatenate(self._arrays.pop(name)))
        self._keywords.save(folder)
        self._vectors.save(folder)
        arrays = {name: np.concatenate(parts) for name, parts in self._arrays.items()}
        counts = arrays["sentence_counts"]
        np.savez(
            folder / PLACES,
            starts=np.append(0, counts.cumsum()).astype(np.int32),
            mood_sums=arrays["mood_sums"],
            vectors=_place_vectors(arrays["vector_sums"], counts).astype(np.float16),
        )
        reports = defaultdict(list)
        for report in self._review_diets:
            reports[report["place_id"]].append(report)
        places = [place for place, _ in self._members]
        place_ids, newest = [place.id for place in places], self._gathered.newest
        return {
            PlaceSummary: [
                summary | {"dishes": dishes}
                for summary, dishes in zip(self._summaries, self._dishes, strict=True)
            ],
            SentenceDiet: self._sentence_diets,
            ReviewDiet: self._review_diets,
            PlaceDiet: [row for p in places for row in place_diets(p, reports[p.id], newest)],
            PlaceAspect: list(
                place_aspects(place_ids, arrays["reviewers"], arrays["praise"], arrays["blame"])
            ),
        }

    def noted(self, reviews_by_place: list[list[ReviewText]]) -> list[list[ReviewText]]:
        """Take the stars, dates and votes from reviews on their way to being read."""
        for reviews in reviews_by_place:
            place, city = self._members[len(self._summaries)]
            self._arrays["reviews"].append(review_facts(len(self._summaries), reviews))
            stars = [review.stars for review in reviews if review.stars]
            # Ten grades found in two hundred texts say little of the place.
            is_rated = stars and len(stars) >= LEAST_RATED_SHARE * len(reviews)
            self._summaries.append(
                {
                    "place_id": place.id,
                    "position": len(self._summaries),
                    "city": city,
                    "reviews": len(reviews),
                    "mean_stars": fmean(stars) if is_rated else None,
                }
            )
            self._gathered.reviews += len(reviews)
            dates = [self._gathered.newest, *(review.date for review in reviews)]
            self._gathered.newest = max(filter(None, dates), default=None)
        return reviews_by_place

    def add(self, reading: Reading) -> None:
        self._vectors.add(np.split(reading.codes, reading.sentence_counts.cumsum()[:-1]))
        self._keywords.add(reading.terms, reading.sentences_by_term)
        for row in reading.sentence_diets:
            row["sentence"] += self._gathered.sentences
        self._sentence_diets += reading.sentence_diets
        self._review_diets += reading.review_diets
        for name in _JOINED:
            self._arrays[name].append(getattr(reading, name))
        for dishes in reading.dishes:
            self._dishes.append([dish for dish, _ in dishes.most_common(DISHES_PER_PLACE)])
        self._gathered.orders.update(reading.orders)
        self._gathered.word_counts.update(reading.word_counts)
        self._gathered.sentences += len(reading.sentences)


def _chunks(review_counts: Mapping[int, int]) -> Iterator[list[int]]:
    chunk: list[int] = []
    reviews = 0
    for place_id, count in review_counts.items():
        if reviews >= REVIEWS_PER_CHUNK or len(chunk) == PLACES_PER_CHUNK:
            yield chunk
            chunk, reviews = [], 0
        chunk.append(place_id)
        reviews += count
    yield chunk


def _place_vectors(sums: Floats, counts: Integers) -> Floats:
    """How each place's average sentence differs from the region's."""
    usual = sums.sum(axis=0) / max(1, counts.sum())
    directions = unit(sums - counts[:, None] * usual)
    shrunk: Floats = directions * (counts / (counts + PRIOR_SENTENCES))[:, None]
    return shrunk
