"""The figures behind the analytics: a city's or the corpus's places, diets and reviews."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import compress

import numpy as np

from db.catalogue import Place
from db.scores import PlaceDiet, PlaceSummary
from index.data_profile import DataProfile, data_profile
from index.guide import Guide
from nlp.diets import DIETS

CITIES_IN_A_STATE, PLACES_FOR_A_DIET = 10, 5
FEWEST_REVIEWERS, WELL_RATED, FAILING = 2, 4, 0.5
GRAPH_PLACES, NEIGHBOURS = 60, 2


@dataclass(frozen=True, slots=True)
class Standing:
    """How one open place does for one diet."""

    place: Place
    stars: float | None
    diet: PlaceDiet

    @property
    def disappoints(self) -> bool:
        return (self.stars or 0) >= WELL_RATED and self.diet.score < FAILING


class Survey:
    """Reads every region's rows once, without opening its index."""

    def __init__(self, guide: Guide) -> None:
        self._guide, scores = guide, guide.corpus.scores
        self._members: dict[int, list[tuple[Place, str]]] = {}
        # By city and diet.
        self._standings: dict[str, dict[str, list[Standing]]] = {}
        for region in guide.manifest.regions:
            rows = scores.of_region(PlaceSummary, guide.generation, region)
            summaries = {row.place_id: row for row in rows}
            places = {place.id: place for place in guide.places(region)}
            self._members[region] = [(p, summaries[p.id].city) for p in places.values()]
            for row in scores.of_region(PlaceDiet, guide.generation, region):
                place, summary = places[row.place_id], summaries[row.place_id]
                if row.need in DIETS and place.is_open is not False:
                    standing = Standing(place, place.stars or summary.mean_stars, row)
                    by_diet = self._standings.setdefault(summary.city, {})
                    by_diet.setdefault(row.need, []).append(standing)
        self._profiles: dict[frozenset[str], DataProfile] = {}

    def best(self, cities: Collection[str]) -> dict[str, dict[str, dict[str, list[Standing]]]]:
        """By state, city and diet: the places with the most good reports."""
        states: defaultdict[str, dict[str, dict[str, list[Standing]]]] = defaultdict(dict)
        for city, _ in self._guide.covered_cities():
            is_wanted = city.key in cities and city.key in self._standings
            if is_wanted and len(states[city.state]) < CITIES_IN_A_STATE:
                by_diet = {d: _most_praised(own) for d, own in self._standings[city.key].items()}
                states[city.state][city.name] = {d: own for d, own in by_diet.items() if own}
        return dict(states)

    def against_stars(self, cities: Collection[str], diet: str) -> list[Standing]:
        """Lowest score first. One opinion is too little to plot, but one report of harm is not."""
        found = (
            s
            for city in sorted(cities)
            for s in self._standings.get(city, {}).get(diet, ())
            if s.stars
        )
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
        wanted = frozenset(cities)
        if wanted not in self._profiles:
            places: list[tuple[Place, str]] = []
            reviews = []
            for region in {self._guide.cities[key].region for key in wanted}:
                members = self._members[region]
                facts = self._guide.review_facts(region)
                is_wanted = np.array([city in wanted for _, city in members])
                places += [*compress(members, is_wanted)]
                reviews.append(facts[is_wanted[facts["place"]]])
            self._profiles[wanted] = data_profile(places, reviews)
        return self._profiles[wanted]


def _most_praised(standings: Sequence[Standing]) -> list[Standing]:
    praised = (standing for standing in standings if standing.diet.good > standing.diet.bad)
    return nlargest(PLACES_FOR_A_DIET, praised, key=lambda standing: standing.diet.good)
