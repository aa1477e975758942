"""Test every place of a region against a request's limits, before anything is ranked."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from index.diet_support import Support, SupportJudge
from index.diner_reports import DinerReports
from index.food_match import FoodMatch
from index.geography import Position, kilometres
from index.guide import Guide
from index.keywords import is_among
from index.region import Region
from nlp.question.request import Request, When
from nlp.words import Flags, Floats, Integers

PLACE = "place"


@dataclass(frozen=True, slots=True)
class Limit:
    """Unknown is not false: such a place is allowed, ranks lower, and is labelled."""

    name: str
    allowed: Flags
    unknown: Flags | None = None


class Matching:
    def __init__(
        self,
        guide: Guide,
        region: Region,
        request: Request,
        origin: Position | None = None,
        only: int | None = None,
    ) -> None:
        """With `only`, the one place at that position is looked at, wherever it is."""
        self.guide, self.region, self.request = guide, region, request
        self._origin, self._only = origin, only
        self.needs = request.needs
        self.foods = FoodMatch(region, request)

    @cached_property
    def limits(self) -> list[Limit]:
        return list(self._limits())

    @cached_property
    def allowed(self) -> Flags:
        return self.allowed_without(None)

    def allowed_without(self, lifted: str | None) -> Flags:
        masks = [limit.allowed for limit in self.limits if limit.name != lifted]
        allowed: Flags = np.logical_and.reduce([~self.region.closed, *masks])
        return allowed

    @cached_property
    def distances(self) -> Floats | None:
        if self._origin is None or not self.request.radius_km:
            return None
        return kilometres(self._origin, self.region.coordinates)

    @cached_property
    def support(self) -> dict[str, Support]:
        region = self.region
        judge = SupportJudge(region, self.request, self.foods, self.guide.vocabulary.cuisines)
        candidates = self.allowed if self._only is None else region.flags([self._only])
        supports = {
            need: judge.support(region.diets.columns(need), candidates) for need in self.needs
        }
        # Diners' reports are not read for dishes, so they vouch for none.
        if not self.request.dishes:
            for need, support in supports.items():
                support.confirmed[self.diners.columns(need).confirming] = True
        return supports

    @cached_property
    def diners(self) -> DinerReports:
        return self.guide.diner_reports(self.region)

    def incidents(self, need: str) -> Flags:
        reported: Flags = (
            self.region.diets.columns(need).incidents + self.diners.columns(need).incidents > 0
        )
        return reported

    def has_evidence(self, need: str, position: int) -> bool:
        score = self.region.diets.columns(need).score[position]
        diners = self.diners.columns(need)
        return bool(not np.isnan(score) or diners.good[position] or diners.bad[position])

    @cached_property
    def confirmed(self) -> Flags:
        everywhere = np.full(len(self.region), not self.request.other_allergens)
        confirmed: Flags = np.logical_and.reduce(
            [everywhere, *(support.confirmed for support in self.support.values())]
        )
        return confirmed

    @cached_property
    def harmed(self) -> Flags:
        """Whether anyone reports an incident that bears on a strict need."""
        strict = filter(self.request.is_strict, self.needs)
        incidents = map(self.incidents, strict)
        harmed: Flags = np.logical_or.reduce([self.region.flags([]), *incidents])
        return harmed

    @cached_property
    def tiers(self) -> Integers:
        """No score lifts a place above one of a lower tier."""
        return 2 * self.harmed + ~self.confirmed

    @property
    def meets_every_need(self) -> Flags:
        doubts = (limit.unknown for limit in self.limits if limit.unknown is not None)
        meets: Flags = ~np.logical_or.reduce([self.tiers > 0, *doubts])
        return meets

    def _limits(self) -> Iterator[Limit]:
        region, request = self.region, self.request
        if self._only is not None:
            yield Limit(PLACE, region.flags([self._only]))
        elif self.distances is not None:
            yield Limit("radius_km", self.distances <= (request.radius_km or 0))
        else:
            yield Limit(PLACE, region.in_cities(request.cities))
        if request.district:
            yield Limit("district", region.in_district(request.district))
        if self.needs:
            yield Limit("diets", ~np.logical_or.reduce(list(map(self._mostly_bad, self.needs))))
        if request.only_held_back:
            yield Limit(PLACE, self.harmed)
        if request.cuisines:
            yield Limit("cuisines", self.foods.of_the_cuisines)
        if request.dishes:
            yield Limit("dishes", self.foods.with_the_dishes(map(self._vouched_for, self.needs)))
        if request.excluded:
            yield Limit("excluded", ~self.foods.of_the_excluded)
        if request.no_chains:
            yield Limit("no_chains", ~region.chains)
        if request.min_price or request.max_price:
            least, most = request.min_price or 1, request.max_price or 4
            outside = (region.prices < least) | (region.prices > most)
            yield Limit("price", ~outside, np.isnan(region.prices))
        if request.min_stars:
            yield Limit("min_stars", ~(region.stars < request.min_stars), np.isnan(region.stars))
        for name in request.features:
            yield Limit(name, region.feature(name) != 0, np.isnan(region.feature(name)))
        if request.when:
            yield self._open(request.when)

    def _mostly_bad(self, need: str) -> Flags:
        reviewers = self.region.diets.columns(need)
        diners = self.diners.columns(need)
        mostly_bad: Flags = (
            reviewers.bad + diners.bad > reviewers.good + diners.good * diners.confirming
        )
        return mostly_bad

    def _vouched_for(self, need: str) -> Flags:
        columns = self.region.diets.columns(need)
        naming = is_among(columns.support_numbers, self.foods.kind_to_the_dishes)
        return self.region.flags(columns.support_places[naming].tolist())

    def _open(self, when: When) -> Limit:
        region = self.region
        is_open = np.zeros(len(region), bool)
        unknown = np.ones(len(region), bool)
        cities = [c for c in self.guide.cities.values() if c.region == region.number]
        for timezone in {city.timezone for city in cities}:
            alike = [city for city in cities if city.timezone == timezone]
            here = region.in_cities([city.key for city in alike])
            flags = region.hours.at(when, self.guide.local_time(alike[0]))
            is_open[here], unknown[here] = (column[here] for column in flags)
        # Nobody who asks for lunch needs telling that the hours are unknown.
        return Limit("when", is_open | unknown, None if when.meal else unknown)
