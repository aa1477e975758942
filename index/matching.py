"""Test every place of a region against a request's limits, before anything is ranked."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, reduce

import numpy as np

from index.geography import Position, kilometres
from index.guide import Guide
from index.keywords import is_among
from index.needs import needs_of
from index.region import Region
from index.sentence_facts import MOOD_SCALE, aspect_bit
from nlp.question.request import Food, Request, When
from nlp.question.sheet import PHRASES
from nlp.words import Flags, Floats, Integers, keywords_of

PLACE = "place"
# A sentence with a lower mood, such as "worst tacos ever", does not show that a dish is to be had.
LEAST_MOOD = -0.1 * MOOD_SCALE
# For a place without categories to count as serving a cuisine.
LEAST_CUISINE_SHARE = 0.005
SERVED_SHARE, SPECIALITY_SHARE, ENOUGH_MENTIONS = 0.03, 0.15, 6
NOTED, USUAL = 1.5, 0.5
_NONE = np.zeros(0, np.int32)


@dataclass(frozen=True, slots=True)
class Limit:
    """Unknown is not false: such a place is allowed, ranks lower, and is labelled."""

    name: str
    allowed: Flags
    unknown: Flags | None = None


@dataclass(frozen=True, slots=True)
class Support:
    """For one need: how each sentence of its good reports suits the food that was asked for."""

    names_it: Flags
    fits: Flags
    # By place.
    confirmed: Flags
    exact: Integers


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
        self.needs = needs_of(request)

    @cached_property
    def limits(self) -> list[Limit]:
        return list(self._limits())

    def allowed(self, lifting: str | None = None) -> Flags:
        masks = [limit.allowed for limit in self.limits if limit.name != lifting]
        allowed: Flags = np.logical_and.reduce([~self.region.closed, *masks])
        return allowed

    @cached_property
    def distances(self) -> Floats | None:
        if self._origin is None or not self.request.radius_km:
            return None
        return kilometres(self._origin, self.region.coordinates)

    @cached_property
    def dish_sentences(self) -> Integers:
        """Those that name a dish of the request, and do not speak badly of it."""
        naming = self._naming(self.request.dishes)
        facts = self.region.sentences[naming]
        kind: Integers = naming[
            (facts["mood"] >= LEAST_MOOD) & (facts["blame"] & aspect_bit("food") == 0)
        ]
        return kind

    @cached_property
    def dish_counts(self) -> tuple[Integers, Integers]:
        """By place: sentences that speak well of the dishes, and badly."""
        liked = self.region.count_by_place(self.dish_sentences)
        return liked, self.region.count_by_place(self._naming(self.request.dishes)) - liked

    @cached_property
    def support(self) -> dict[str, Support]:
        return {need: self._support(need) for need in self.needs}

    @cached_property
    def confirmed(self) -> Flags:
        everywhere = np.full(len(self.region), not self.request.other_allergens)
        confirmed: Flags = np.logical_and.reduce(
            [everywhere, *(support.confirmed for support in self.support.values())]
        )
        return confirmed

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
            columns = map(region.diets.columns, self.needs)
            yield Limit("diets", ~np.logical_or.reduce([column.mostly_bad for column in columns]))
        if request.cuisines:
            yield Limit("cuisines", self._of_the_cuisines)
        if request.dishes:
            yield Limit("dishes", self._has_the_dishes)
        if request.excluded:
            yield Limit("excluded", ~np.logical_or.reduce([*map(self._is_for, request.excluded)]))
        if request.no_chains:
            yield Limit("no_chains", ~region.chains)
        if request.min_price or request.max_price:
            outside = (region.prices < (request.min_price or 1)) | (
                region.prices > (request.max_price or 4)
            )
            yield Limit("price", ~outside, np.isnan(region.prices))
        if request.min_stars:
            yield Limit("min_stars", ~(region.stars < request.min_stars), np.isnan(region.stars))
        for name in request.features:
            yield Limit(name, region.feature(name) != 0, np.isnan(region.feature(name)))
        if request.when:
            yield self._open(request.when)

    @cached_property
    def _has_the_dishes(self) -> Flags:
        liked, disliked = self.dish_counts
        # One mention in a hundred reviews is likelier a comparison than an order.
        is_served = self._mentioned_in(SERVED_SHARE) | (liked >= ENOUGH_MENTIONS)
        for columns in map(self.region.diets.columns, self.needs):
            is_served[
                columns.support_places[is_among(columns.support_numbers, self.dish_sentences)]
            ] = True
        return is_served & (liked > disliked / 2)

    def _mentioned_in(self, share: float) -> Flags:
        """Places that are tagged for a dish, or have it in this share of their reviews."""
        tagged = self.region.in_categories(
            [c for dish in self.request.dishes for c in dish.categories[:1]]
        )
        mentioned: Flags = tagged | (self.dish_counts[0] >= share * self.region.held_reviews)
        return mentioned

    def _open(self, when: When) -> Limit:
        region = self.region
        is_open, unknown = np.zeros(len(region), bool), np.ones(len(region), bool)
        cities = [c for c in self.guide.cities.values() if c.region == region.number]
        for timezone in {city.timezone for city in cities}:
            alike = [city for city in cities if city.timezone == timezone]
            here = region.in_cities([city.key for city in alike])
            flags = region.hours.at(when, self.guide.local_time(alike[0]))
            is_open[here], unknown[here] = (column[here] for column in flags)
        # Nobody who asks for lunch needs telling that the hours are unknown.
        return Limit("when", is_open | unknown, None if when.meal else unknown)

    def _naming(self, foods: tuple[Food, ...]) -> Integers:
        found = [self.region.keywords.holding_all(food.terms) for food in foods]
        return found[0] if len(found) == 1 else np.unique(np.concatenate([_NONE, *found]))

    def _serves(self, cuisine: Food) -> Flags:
        region = self.region
        mentions = region.count_by_place(self._naming((cuisine,)))
        by_reviews = region.uncategorised & (
            mentions > LEAST_CUISINE_SHARE * np.diff(region.starts)
        )
        return region.in_categories(cuisine.categories) | by_reviews

    def _is_for(self, food: Food) -> Flags:
        """Places that are about a food, by their categories or their names."""
        region = self.region
        mentioned = np.flatnonzero(region.count_by_place(self._naming((food,))))
        named = (
            n for n in mentioned.tolist() if set(food.terms) <= set(keywords_of(region.names[n]))
        )
        return self._serves(food) | region.flags(named)

    def _support(self, need: str) -> Support:
        request, columns = self.request, self.region.diets.columns(need)
        foods = request.dishes or request.cuisines
        names_it = is_among(columns.support_numbers, self._naming(foods))
        fits = names_it | (not foods)
        candidates = self.allowed() if self._only is None else self.region.flags([self._only])
        if request.dishes:
            # "They have vegan options" speaks for a place's speciality, not for all on its menu.
            candidates = candidates & self._mentioned_in(SPECIALITY_SHARE)
        is_another_food = cache(self._is_another_food)
        for n in np.flatnonzero(candidates[columns.support_places] & ~fits):
            dishes = columns.support[n].dishes
            fits[n] = not dishes or not all(map(is_another_food, dishes))
        places = len(self.region)
        fitting = np.bincount(columns.support_places[fits], minlength=places)
        return Support(
            names_it=names_it,
            fits=fits,
            confirmed=((fitting > 0) & (columns.good > 0)) | columns.listed,
            exact=np.bincount(columns.support_places[names_it], minlength=places),
        )

    def _is_another_food(self, dish: str) -> bool:
        """Gluten-free burgers do not support gluten-free pizza, or gluten-free sushi."""
        region, request = self.region, self.request
        if request.dishes:
            # A meal, such as brunch, can be made of any dish.
            return {dish, *(food.label for food in request.dishes)}.isdisjoint(PHRASES["meals"])
        mentions = region.count_by_place(region.keywords.holding(dish))
        lengths, kind = np.diff(region.starts), self._of_the_cuisines
        if not kind.any():
            return False
        # A cuisine's own dishes are those that it is noted for, and those that it nearly always has.
        is_noted = (
            mentions[kind].sum() * lengths.sum() > NOTED * mentions.sum() * lengths[kind].sum()
        )
        is_usual = np.average(mentions[kind] > 0, weights=np.sqrt(lengths[kind] + 1)) > USUAL
        has_its_own_places = dish in self.guide.vocabulary.cuisines
        return not (is_usual or (is_noted and not has_its_own_places))

    @cached_property
    def _of_the_cuisines(self) -> Flags:
        return reduce(
            np.logical_or, map(self._serves, self.request.cuisines), self.region.flags([])
        )
