"""Build one region: its index files, and its rows of scores."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from joblib import Parallel, cpu_count, delayed

from db.catalogue import Catalogue, Place, ReviewText, Row
from db.scores import Derived, PlaceAspect, PlaceDiet, PlaceSummary, ReviewDiet, SentenceDiet
from index.aspect_scores import place_aspects
from index.diet_scores import place_diets
from index.keywords import KeywordWriter
from index.reading import Reading, read_places
from index.sentence_facts import PLACES, SENTENCES
from index.vectors import Codebook, VectorWriter
from nlp.token_table import unit
from nlp.words import Floats, Integers

REVIEWS_PER_CHUNK = 4000
PLACES_PER_CHUNK = 2000
DISHES_PER_PLACE = 12
# As many average sentences are added to each place's own, so one odd review cannot define it.
PRIOR_SENTENCES = 20


@dataclass(slots=True)
class Gathered:
    """What the regions hand on to the steps that span the whole corpus."""

    ratings: list[tuple[str, int, float]] = field(default_factory=list)
    word_counts: Counter[str] = field(default_factory=Counter)
    orders: Counter[str] = field(default_factory=Counter)
    reviews: int = 0
    sentences: int = 0
    newest: dt.date | None = None


class RegionBuild:
    def __init__(
        self, members: Sequence[tuple[Place, str]], embedding: Path, gathered: Gathered
    ) -> None:
        """`members` are the region's places, each with its city."""
        self._members, self._embedding, self._gathered = members, embedding, gathered
        self._vectors = VectorWriter(Codebook.load(embedding), len(members))
        self._keywords = KeywordWriter()
        self._summaries: list[Row] = []
        self._sentence_diets: list[Row] = []
        self._review_diets: list[Row] = []
        self._arrays: defaultdict[str, list[Any]] = defaultdict(list)
        self._dishes: list[list[str]] = []
        self._sentences = 0
        self._newest: dt.date | None = None

    def read(
        self,
        catalogue: Catalogue,
        review_counts: Mapping[int, int],
        advance: Callable[[int], object],
    ) -> None:
        chunks = list(_chunks([place.id for place, _ in self._members], review_counts))
        tasks = (
            delayed(read_places)(self._noted(catalogue.reviews_of(chunk)), self._embedding)
            for chunk in chunks
        )
        workers = Parallel(min(cpu_count(), len(chunks)), return_as="generator", batch_size=1)
        for reading, chunk in zip(workers(tasks), chunks, strict=True):
            self._add(reading)
            advance(sum(review_counts.get(place_id, 0) for place_id in chunk))

    def save(self, folder: Path) -> dict[type[Derived], list[Row]]:
        """Write the index files, and return the rows to store."""
        folder.mkdir()
        arrays: dict[str, Any] = {
            name: np.concatenate(parts) for name, parts in self._arrays.items()
        }
        self._vectors.save(folder)
        self._keywords.save(folder)
        np.save(folder / SENTENCES, arrays["sentences"])
        counts = arrays["sentence_counts"]
        np.savez(
            folder / PLACES,
            starts=np.append(0, counts.cumsum()).astype(np.int32),
            vectors=_place_vectors(arrays["vector_sums"], counts).astype(np.float16),
        )
        reports = defaultdict(list)
        for report in self._review_diets:
            reports[report["place_id"]].append(report)
        places = [place for place, _ in self._members]
        place_ids = [place.id for place in places]
        return {
            PlaceSummary: [
                summary | {"dishes": dishes}
                for summary, dishes in zip(self._summaries, self._dishes, strict=True)
            ],
            SentenceDiet: self._sentence_diets,
            ReviewDiet: self._review_diets,
            PlaceDiet: [row for p in places for row in place_diets(p, reports[p.id], self._newest)],
            PlaceAspect: list(
                place_aspects(place_ids, arrays["reviewers"], arrays["praise"], arrays["blame"])
            ),
        }

    def _noted(self, reviews_by_place: list[list[ReviewText]]) -> list[list[ReviewText]]:
        """Take the stars and dates from reviews on their way to being read."""
        for reviews in reviews_by_place:
            place, city = self._members[len(self._summaries)]
            stars = [review.stars for review in reviews if review.stars]
            self._summaries.append(
                {
                    "place_id": place.id,
                    "position": len(self._summaries),
                    "city": city,
                    "reviews": len(reviews),
                    "mean_stars": fmean(stars) if stars else None,
                }
            )
            self._gathered.reviews += len(reviews)
            self._gathered.ratings += [
                (r.reviewer, place.id, r.stars) for r in reviews if r.reviewer and r.stars
            ]
            dates = [self._newest, *(review.date for review in reviews)]
            self._newest = max(filter(None, dates), default=None)
        self._gathered.newest = max(
            filter(None, (self._newest, self._gathered.newest)), default=None
        )
        return reviews_by_place

    def _add(self, reading: Reading) -> None:
        self._vectors.add(np.split(reading.codes, reading.sentence_counts.cumsum()[:-1]))
        self._keywords.add(reading.terms, reading.sentences_by_term)
        for row in reading.sentence_diets:
            row["sentence"] += self._sentences
        self._sentence_diets += reading.sentence_diets
        self._review_diets += reading.review_diets
        for name in ("sentences", "sentence_counts", "vector_sums", "reviewers", "praise", "blame"):
            self._arrays[name].append(getattr(reading, name))
        for dishes in reading.dishes:
            self._dishes.append([dish for dish, _ in dishes.most_common(DISHES_PER_PLACE)])
        self._gathered.orders.update(reading.orders)
        self._gathered.word_counts.update(reading.word_counts)
        self._gathered.sentences += len(reading.sentences)
        self._sentences += len(reading.sentences)


def _chunks(place_ids: Sequence[int], review_counts: Mapping[int, int]) -> Iterator[list[int]]:
    chunk: list[int] = []
    reviews = 0
    for place_id in place_ids:
        if reviews >= REVIEWS_PER_CHUNK or len(chunk) == PLACES_PER_CHUNK:
            yield chunk
            chunk, reviews = [], 0
        chunk.append(place_id)
        reviews += review_counts.get(place_id, 0)
    yield chunk


def _place_vectors(sums: Floats, counts: Integers) -> Floats:
    """How each place's average sentence differs from the region's."""
    usual = sums.sum(axis=0) / max(1, counts.sum())
    directions = unit(sums - counts[:, None] * usual)
    shrunk: Floats = directions * (counts / (counts + PRIOR_SENTENCES))[:, None]
    return shrunk
