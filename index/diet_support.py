"""Whether a place's good diet reports concern the food that was asked for."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cache

import numpy as np

from index.diet_reports import NeedColumns
from index.food_match import FoodMatch
from index.keywords import is_among
from index.region import Region
from nlp.question.request import Request
from nlp.question.sheet import PHRASES
from nlp.words import Flags, Integers

# A cuisine's own dishes are named this much more than elsewhere, or at this share of its places.
NOTED, USUAL = 1.5, 0.5


@dataclass(frozen=True, slots=True)
class Support:
    # For each sentence of one need's good reports.
    names_it: Flags
    fits: Flags
    # For each place.
    confirmed: Flags
    exact: Integers


class SupportJudge:
    """Gluten-free burgers do not support gluten-free pizza, or gluten-free sushi."""

    def __init__(
        self, region: Region, request: Request, foods: FoodMatch, cuisines: Container[str]
    ) -> None:
        """`cuisines` holds the keywords of foods that have a category of their own."""
        self._region, self._request, self._foods, self._cuisines = region, request, foods, cuisines

    def support(self, columns: NeedColumns, candidates: Flags) -> Support:
        """Only the candidates' reports are weighed with care."""
        request, places = self._request, len(self._region)
        names_it = is_among(columns.support_numbers, self._foods.naming)
        fits = names_it | (not request.dishes and not request.cuisines)
        if request.dishes:
            # "They have vegan options" speaks for a place's speciality, not for all on its menu.
            candidates = candidates & self._foods.specialists
        is_another_food = cache(self._is_another_food)
        for n in np.flatnonzero(candidates[columns.support_places] & ~fits):
            dishes = columns.support[n].dishes
            fits[n] = not dishes or not all(map(is_another_food, dishes))
        fitting = np.bincount(columns.support_places[fits], minlength=places)
        return Support(
            names_it=names_it,
            fits=fits,
            confirmed=((fitting > 0) & (columns.good > 0)) | columns.listed,
            exact=np.bincount(columns.support_places[names_it], minlength=places),
        )

    def _is_another_food(self, dish: str) -> bool:
        region, wanted = self._region, self._request.dishes
        if wanted:
            # A meal, such as brunch, can be made of any dish.
            return {dish, *(food.label for food in wanted)}.isdisjoint(PHRASES["meals"])
        mentions = region.count_by_place(region.keywords.holding(dish))
        lengths = np.diff(region.starts) + 1
        kind = self._foods.of_the_cuisines
        if not kind.any() or np.average(mentions[kind] > 0, weights=np.sqrt(lengths[kind])) > USUAL:
            return False
        rate = mentions[kind].sum() / lengths[kind].sum()
        usual_rate = mentions.sum() / lengths.sum()
        return dish in self._cuisines or bool(rate <= NOTED * usual_rate)
