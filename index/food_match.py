"""Which places of a region serve the cuisines and dishes of a request."""

from collections.abc import Iterable
from functools import cached_property, reduce

import numpy as np

from index.region import Region
from index.sentence_facts import MOOD_SCALE, aspect_bit
from nlp.question.request import Food, Request
from nlp.words import Flags, Integers, keywords_of

# A sentence with a lower mood, such as "worst tacos ever", does not show that a dish is to be had.
LEAST_MOOD = -0.1 * MOOD_SCALE
# Of its sentences, for a place without categories to count as serving a cuisine.
LEAST_CUISINE_SHARE = 0.005
# Of its reviews. One mention in a hundred is likelier a comparison than an order.
SERVED_SHARE, SPECIALITY_SHARE = 0.03, 0.15
ENOUGH_MENTIONS = 6


class FoodMatch:
    def __init__(self, region: Region, request: Request) -> None:
        self._region, self._request = region, request

    @cached_property
    def naming(self) -> Integers:
        """The sentences that name a dish of the request; or with no dish, a cuisine of it."""
        return self._naming(self._request.dishes or self._request.cuisines)

    @cached_property
    def kind_to_the_dishes(self) -> Integers:
        """The sentences that name a dish, and do not speak badly of it."""
        # `take` copies whole records several times faster than indexing does.
        facts = self._region.sentences.take(self.naming)
        is_kind = (facts["mood"] >= LEAST_MOOD) & (facts["blame"] & aspect_bit("food") == 0)
        kind: Integers = self.naming[is_kind]
        return kind

    @cached_property
    def dish_counts(self) -> tuple[Integers, Integers]:
        """By place: the sentences that are kind to the dishes, and those that are not."""
        liked = self._region.count_by_place(self.kind_to_the_dishes)
        return liked, self._region.count_by_place(self.naming) - liked

    @cached_property
    def of_the_cuisines(self) -> Flags:
        return self._any(map(self._serves, self._request.cuisines))

    @property
    def of_the_excluded(self) -> Flags:
        return self._any(map(self._is_about, self._request.excluded))

    @property
    def specialists(self) -> Flags:
        return self._known_for_the_dishes(SPECIALITY_SHARE)

    def with_the_dishes(self, vouched_for: Iterable[Flags]) -> Flags:
        """Where a diet report names the dish, that one mention is enough."""
        liked, disliked = self.dish_counts
        is_served = [self._known_for_the_dishes(SERVED_SHARE), liked >= ENOUGH_MENTIONS]
        return self._any([*is_served, *vouched_for]) & (liked > disliked / 2)

    def _known_for_the_dishes(self, share: float) -> Flags:
        categories = [name for dish in self._request.dishes for name in dish.categories[:1]]
        often_named = self.dish_counts[0] >= share * self._region.held_reviews
        return self._any([self._region.in_categories(categories), often_named])

    def _serves(self, food: Food) -> Flags:
        region = self._region
        mentions = region.count_by_place(self._naming([food]))
        often_named = mentions > LEAST_CUISINE_SHARE * np.diff(region.starts)
        return region.in_categories(food.categories) | (region.uncategorised & often_named)

    def _is_about(self, food: Food) -> Flags:
        """By its categories, or by its name."""
        region, terms = self._region, set(food.terms)
        # A stem's last letter may differ from the word's, and the rest is quick to look for.
        likely = (n for n, name in enumerate(region.names) if food.terms[0][:-1] in name)
        named = (n for n in likely if terms.issubset(keywords_of(region.names[n])))
        return self._serves(food) | region.flags(named)

    def _naming(self, foods: Iterable[Food]) -> Integers:
        found = [self._region.keywords.holding_all(food.terms) for food in foods]
        return reduce(np.union1d, found) if found else np.zeros(0, np.int32)

    def _any(self, masks: Iterable[Flags]) -> Flags:
        return reduce(np.logical_or, masks, self._region.flags([]))
