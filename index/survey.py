"""The figures behind the analytics: a city's or the corpus's places, diets and reviews."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from db.catalogue import Place
from db.scores import PlaceDiet, PlaceSummary
from index.guide import Guide
from nlp.diets import DIETS
from nlp.predictors.model import STARS, VOTES
from nlp.resources import settings
from nlp.words import Floats, Integers

TOP = 10
CITIES_IN_A_STATE, PLACES_FOR_A_DIET = 10, 5
FEWEST_REVIEWERS, WELL_RATED, FAILING = 2, 4, 0.5
GRAPH_PLACES, NEIGHBOURS = 60, 2
CURVE_POINTS = np.linspace(0, 1, 51)
Counts = list[tuple[str, float]]


@dataclass(frozen=True, slots=True)
class Standing:
    """How one open place does for one diet."""

    place: Place
    city: str
    stars: float | None
    diet: PlaceDiet

    @property
    def disappoints(self) -> bool:
        return (self.stars or 0) >= WELL_RATED and self.diet.score < FAILING


@dataclass(frozen=True, slots=True)
class DataProfile:
    places: int
    reviews: int
    cities: Counts
    categories: Counts
    features: Counts
    stars: Counts
    length_by_stars: Counts
    # The percentage of reviews with a vote of each kind. Empty if the corpus has no votes.
    votes: Counts
    # At each of CURVE_POINTS: the share of reviews that the busiest share of them accounts for.
    by_place: list[float]
    by_reviewer: list[float]


class Survey:
    """Reads every region's rows once, without opening its index."""

    def __init__(self, guide: Guide) -> None:
        self._guide, scores = guide, guide.corpus.scores
        self._places: list[tuple[Place, str]] = []
        self._standings: list[Standing] = []
        for region in guide.manifest.regions:
            summaries = {
                r.place_id: r for r in scores.of_region(PlaceSummary, guide.generation, region)
            }
            places = {place.id: place for place in scores.places(guide.generation, region)}
            self._places += [(place, summaries[place.id].city) for place in places.values()]
            for row in scores.of_region(PlaceDiet, guide.generation, region):
                place, summary = places[row.place_id], summaries[row.place_id]
                if row.need in DIETS and place.is_open is not False:
                    self._standings.append(
                        Standing(place, summary.city, place.stars or summary.mean_stars, row)
                    )
        numbers = {place.id: number for number, (place, _) in enumerate(self._places)}
        reviewers: dict[str | None, int] = {None: -1}
        parts = [
            np.array(
                [
                    (numbers.get(place_id, -1), reviewers.setdefault(name, len(reviewers)), *rest)
                    for place_id, name, *rest in rows
                ],
                np.float32,
            )
            for rows in guide.corpus.catalogue.measurements()
        ]
        # Place, reviewer, stars, characters, and then the votes.
        self._reviews = np.vstack([np.zeros((0, 4 + len(VOTES)), np.float32), *parts])

    def best(self, cities: Collection[str]) -> dict[str, dict[str, dict[str, list[Standing]]]]:
        """By state, city and diet: the places with the most good reports."""
        tree: defaultdict[str, defaultdict[str, list[Standing]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for standing in sorted(self._within(cities), key=lambda found: -found.diet.good):
            own = tree[standing.city][standing.diet.need]
            if standing.diet.good > standing.diet.bad and len(own) < PLACES_FOR_A_DIET:
                own.append(standing)
        states: defaultdict[str, dict[str, dict[str, list[Standing]]]] = defaultdict(dict)
        for city, _ in self._guide.covered_cities():
            if city.key in tree and len(states[city.state]) < CITIES_IN_A_STATE:
                states[city.state][city.name] = {d: own for d, own in tree[city.key].items() if own}
        return dict(states)

    def against_stars(self, cities: Collection[str], diet: str) -> list[Standing]:
        """Lowest score first. One opinion is too little to plot, but one report of harm is not."""
        found = (s for s in self._within(cities) if s.diet.need == diet and s.stars)
        enough = (
            s for s in found if s.diet.incidents or s.diet.good + s.diet.bad >= FEWEST_REVIEWERS
        )
        return sorted(enough, key=lambda standing: standing.diet.score)

    def similar(self, cities: Sequence[str]) -> tuple[list[Place], list[tuple[int, int]]]:
        """The most reviewed in the first city's region, each linked to those most like it."""
        region = self._guide.region(self._guide.cities[cities[0]].region)
        positions = np.flatnonzero(region.in_cities(cities) & ~region.closed)
        by_brand = {region.brands[n]: n for n in positions[np.argsort(region.reviews[positions])]}
        chosen = sorted(by_brand.values(), key=lambda n: -region.reviews[n])[:GRAPH_PLACES]
        likeness = region.place_vectors[chosen] @ region.place_vectors[chosen].T
        np.fill_diagonal(likeness, -np.inf)
        nearest = np.argsort(-likeness)[:, : min(NEIGHBOURS, len(chosen) - 1)].tolist()
        links = {(min(one, n), max(one, n)) for one, others in enumerate(nearest) for n in others}
        return [region.places[n] for n in chosen], sorted(links)

    def profile(self, cities: Collection[str]) -> DataProfile:
        # The last entry is for reviews of places that this build lacks.
        wanted = np.array([*(city in cities for _, city in self._places), False])
        own = [pair for pair, is_wanted in zip(self._places, wanted, strict=False) if is_wanted]
        places, reviewers, stars, lengths, *votes = self._reviews[
            wanted[self._reviews[:, 0].astype(int)]
        ].T
        generic = set(settings("foods")["generic"])
        rated = {str(n): lengths[np.floor(stars + 0.5) == n] for n in STARS}
        known = {kind: counts[~np.isnan(counts)] for kind, counts in zip(VOTES, votes, strict=True)}
        return DataProfile(
            places=len(own),
            reviews=len(places),
            cities=[*Counter(city for _, city in own).most_common(TOP)],
            categories=[
                *Counter(
                    name for place, _ in own for name in place.categories if name not in generic
                ).most_common(TOP)
            ],
            features=[
                *Counter(n for p, _ in own for n, has in p.features.items() if has).most_common(TOP)
            ],
            stars=[(n, len(found)) for n, found in rated.items() if any(map(len, rated.values()))],
            length_by_stars=[
                (n, round(float(found.mean()))) for n, found in rated.items() if len(found)
            ],
            votes=[
                (kind, round(100 * float((found > 0).mean()), 1))
                for kind, found in known.items()
                if len(found)
            ],
            by_place=_concentration(places.astype(int)),
            by_reviewer=_concentration(reviewers[reviewers >= 0].astype(int)),
        )

    def _within(self, cities: Collection[str]) -> list[Standing]:
        return [standing for standing in self._standings if standing.city in cities]


def _concentration(owners: Integers) -> list[float]:
    if not len(owners):
        return []
    counts = np.bincount(owners)
    shares: Floats = np.append(0, np.sort(counts[counts > 0])[::-1].cumsum() / len(owners))
    curve: list[float] = (
        np.interp(CURVE_POINTS, np.linspace(0, 1, len(shares)), shares).round(3).tolist()
    )
    return curve
