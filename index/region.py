"""One region in memory: its indexes, and a column for each thing that a search filters on."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from db.catalogue import Place
from db.scores import PlaceAspect, PlaceDiet, PlaceSummary, ReviewDiet, Scores, SentenceDiet
from index.diet_reports import DietReports
from index.districts import districts_of
from index.hours import OpeningHours
from index.keywords import KeywordIndex
from index.results import AspectScore
from index.sentence_facts import PLACES, SENTENCES
from index.taste import Taste
from index.vectors import VectorIndex
from nlp.aspects import ASPECTS
from nlp.resources import settings
from nlp.words import Flags, Floats, Integers

FEWEST_BRANCHES_OF_A_CHAIN = 3
PRIOR_REVIEWS, PRIOR_SENTENCES = 10, 50
_TRADE_WORDS = re.compile(r"(?<=\w{4})(?: (?:restaurants?|and|bar|grille?|cafe|kitchen))+$")


class Region:
    """Places are known by their positions here, and each one's sentences are numbered in a run."""

    def __init__(
        self,
        folder: Path,
        scores: Scores,
        generation: int,
        number: int,
        places: Sequence[Place],
        names: dict[int, str],
        taste: Taste,
    ) -> None:
        self.number, self.taste = number, taste
        self.vectors = VectorIndex(folder)
        self.keywords = KeywordIndex(folder)
        self.sentences = np.asarray(np.load(folder / SENTENCES, mmap_mode="r"))
        with np.load(folder / PLACES) as saved:
            self.starts: Integers = saved["starts"]
            self._mood_sums: Floats = saved["mood_sums"]
            self.place_vectors: Floats = saved["vectors"].astype(np.float32)

        self.places = places
        if not len(self.places) == len(self.place_vectors) == len(taste.factors):
            raise ValueError("The files do not match the database.")
        self.positions = {place.id: position for position, place in enumerate(self.places)}
        summaries = scores.of_region(PlaceSummary, generation, number)
        self.summaries: list[PlaceSummary] = sorted(summaries, key=lambda row: row.position)
        self.diets = DietReports(
            self.positions,
            scores.of_region(PlaceDiet, generation, number),
            scores.of_region(ReviewDiet, generation, number),
            scores.of_region(SentenceDiet, generation, number),
        )
        self._aspects: defaultdict[int, dict[str, PlaceAspect]] = defaultdict(dict)
        for row in scores.of_region(PlaceAspect, generation, number):
            self._aspects[row.place_id][row.aspect] = row

        self.names = [names[place.id] for place in self.places]
        self.brands = [_TRADE_WORDS.sub("", name) for name in self.names]
        self.closed = np.array([p.is_open is False or p.withdrawn for p in self.places])
        self.prices = np.array([place.price for place in self.places], float)
        pairs = list(zip(self.places, self.summaries, strict=True))
        self.stars = np.array([place.stars or row.mean_stars for place, row in pairs], float)
        self.reviews = np.array([max(place.review_count or 0, row.reviews) for place, row in pairs])
        self.held_reviews = np.array([row.reviews for row in self.summaries])
        self._in_city = _positions_by([row.city] for row in self.summaries)
        self._in_category = _positions_by(place.categories for place in self.places)
        self._of_brand = _positions_by([brand] for brand in self.brands)
        self._features: dict[str, Floats] = {}

    def __len__(self) -> int:
        return len(self.places)

    @property
    def categories(self) -> Collection[str]:
        return self._in_category.keys()

    def flags(self, positions: Iterable[int]) -> Flags:
        flags = np.zeros(len(self), bool)
        flags[np.fromiter(positions, int)] = True
        return flags

    def in_cities(self, cities: Collection[str]) -> Flags:
        return self.flags(n for city in cities for n in self._in_city.get(city, ()))

    def in_categories(self, categories: Collection[str]) -> Flags:
        return self.flags(n for name in categories for n in self._in_category.get(name, ()))

    def of_brands(self, brands: Collection[str]) -> Flags:
        return self.flags(n for brand in brands if brand for n in self._of_brand.get(brand, ()))

    def in_district(self, district: str) -> Flags:
        return self.flags(self._in_district.get(district, ()))

    def count_by_place(self, sentences: Integers) -> Integers:
        """How many of these sentences, which ascend, each place has."""
        return np.diff(np.searchsorted(sentences, self.starts))

    def within(self, sentences: Integers, position: int) -> Integers:
        first, last = np.searchsorted(sentences, self.starts[position : position + 2])
        return sentences[first:last]

    def feature(self, name: str) -> Floats:
        """1, 0 or NaN."""
        if name not in self._features:
            self._features[name] = np.array([p.features.get(name) for p in self.places], float)
        return self._features[name]

    def aspects_of(self, position: int) -> tuple[AspectScore, ...]:
        rows = self._aspects.get(self.places[position].id, {})
        found = (rows[aspect] for aspect in ASPECTS if aspect in rows)
        return tuple(AspectScore(r.aspect, r.praise, r.blame, r.score, r.badge) for r in found)

    @cached_property
    def aspect_standings(self) -> dict[str, Floats]:
        standings = {aspect: np.full(len(self), np.nan) for aspect in ASPECTS}
        for place_id, rows in self._aspects.items():
            for aspect, row in rows.items():
                standings[aspect][self.positions[place_id]] = row.score
        return {aspect: standardised(scores) for aspect, scores in standings.items()}

    @cached_property
    def quality(self) -> Floats:
        """In standard deviations: stars and the mood of reviews, both shrunk while they are few."""
        lengths = np.diff(self.starts)
        usual_mood = self._mood_sums.sum() / max(1, lengths.sum())
        mood = (self._mood_sums - usual_mood * lengths) / (lengths + PRIOR_SENTENCES)
        stars = standardised(self.stars) * self.reviews / (self.reviews + PRIOR_REVIEWS)
        return standardised(2 * standardised(stars) + standardised(mood))

    @cached_property
    def uncategorised(self) -> Flags:
        return ~self.in_categories(self._in_category.keys() - set(settings("foods")["generic"]))

    @cached_property
    def chains(self) -> Flags:
        branches = Counter(self.brands)
        return np.array([branches[brand] >= FEWEST_BRANCHES_OF_A_CHAIN for brand in self.brands])

    @cached_property
    def coordinates(self) -> Floats:
        return np.array([(place.latitude, place.longitude) for place in self.places], float)

    @cached_property
    def _in_district(self) -> dict[str, list[int]]:
        return _positions_by(map(districts_of, self.places))

    @cached_property
    def hours(self) -> OpeningHours:
        return OpeningHours(self.places)


def standardised(values: Floats) -> Floats:
    """Less their mean and over their spread. What is unknown, or does not vary, becomes 0."""
    known = values[~np.isnan(values)]
    if not len(known) or known.std() < 1e-9:
        return np.zeros(len(values))
    scores: Floats = np.nan_to_num((values - known.mean()) / known.std())
    return scores


def _positions_by(keys_of_each: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for position, keys in enumerate(keys_of_each):
        for key in keys:
            positions[key].append(position)
    return dict(positions)
