"""Recommend places to a reviewer of the corpus."""

from dataclasses import dataclass

import numpy as np

from db.catalogue import Place, pseudonym
from db.errors import UnknownError
from index.guide import Guide
from index.history import History, Opinion
from index.search import search
from nlp.question.request import Food, Request


class Reviewer:
    def __init__(self, guide: Guide, name: str) -> None:
        found = (
            guide.corpus.scores.tastes_of(guide.generation, n) for n in (name, pseudonym(name))
        )
        self._guide = guide
        self._tastes = next(filter(None, found), [])
        if not self._tastes:
            raise UnknownError(f"No reviewer with the id {name!r} has rated a place in the corpus.")

    def rated(self) -> list[tuple[Place, float]]:
        """Best first."""
        rated = [(self._guide.place(n), stars) for row in self._tastes for n, stars in row.rated]
        return sorted(rated, key=lambda pair: -pair[1])

    def recommended(self, limit: int, city: str = "", category: str = "") -> list[Place]:
        """Their stored list. Where too little of it fits, they are folded in as a diner is."""
        guide = self._guide
        wanted = _Filter.of(guide, city, category, self._tastes[0].region)
        stored = (guide.place(n) for row in self._tastes for n in row.place_ids)
        places = {place.id: place for place in stored if wanted.admits(guide, place)}
        if len(places) < limit:
            opinions = (Opinion(place.id, place.name, stars=stars) for place, stars in self.rated())
            found = search(guide, wanted.request, limit=limit, histories=[History(tuple(opinions))])
            places |= {pick.place.id: pick.place for pick in found.picks}
        return list(places.values())[:limit]

    def expected_stars(self, source_id: str) -> float | None:
        """None for a place that the corpus lacks."""
        place_id = self._guide.place_id_of(source_id)
        if place_id is None:
            return None
        region, position = self._guide.find(place_id)
        for row in self._tastes:
            if row.region == region.number:
                return region.taste.stars(position, row.star_bias, np.array(row.star_factors))
        return region.taste.stars(position, self._tastes[0].star_bias)


@dataclass(frozen=True, slots=True)
class _Filter:
    cities: tuple[str, ...]
    category: Food | None

    @classmethod
    def of(cls, guide: Guide, city: str, category: str, home_region: int) -> "_Filter":
        if city:
            cities = [key for keys in guide.locate(city).cities for key in keys]
        else:
            cities = [key for key, found in guide.cities.items() if found.region == home_region]
        if not cities:
            raise UnknownError(f"The corpus has no city called {city!r}.")
        if not category:
            return cls(tuple(cities), None)
        regions = map(guide.region, {guide.cities[key].region for key in cities})
        known = (name for region in regions for name in region.categories)
        names = [name for name in known if name.casefold() == category.strip().casefold()]
        names = names or [
            n for f in guide.parser.parse(category).request.cuisines for n in f.categories
        ]
        if not names:
            raise UnknownError(f"No place there has the category {category!r}.")
        return cls(tuple(cities), Food(label=category, terms=(), categories=tuple(names)))

    def admits(self, guide: Guide, place: Place) -> bool:
        city = guide.city_of(place.id)
        fits = not self.category or not set(self.category.categories).isdisjoint(place.categories)
        return fits and city is not None and city.key in self.cities

    @property
    def request(self) -> Request:
        cuisines = (self.category,) if self.category else ()
        return Request(cities=self.cities, cuisines=cuisines, for_me=True)
