"""What a diner is looking for."""

from collections.abc import Collection
from typing import Literal

from pydantic import BaseModel

from nlp.diets import ALLERGY

DAY = 24 * 60
# 0 is Monday.
Day = int | Literal["today", "tomorrow"] | None
DIET_FIELDS = ("diets", "allergens", "other_allergens", "strict", "guests")


class Food(BaseModel, frozen=True):
    """A cuisine, which a place's categories must match, or a dish, which reviews must name."""

    label: str
    terms: tuple[str, ...]
    categories: tuple[str, ...] = ()


class When(BaseModel, frozen=True):
    """With no day, any day will do; with no minute, any time of that day."""

    day: Day = None
    minute: int | Literal["now"] | None = None
    # Set when the time is only inferred from a meal.
    meal: str | None = None


class Request(BaseModel, frozen=True):
    cities: tuple[str, ...] = ()
    # A postcode or a neighbourhood.
    district: str | None = None
    # Around the diner's shared location.
    radius_km: float | None = None
    diets: tuple[str, ...] = ()
    allergens: tuple[str, ...] = ()
    # Foods outside the nine allergens, for which reviews are not read.
    other_allergens: tuple[str, ...] = ()
    # The needs for which any report of harm counts before all else.
    strict: tuple[str, ...] = ()
    # The needs of someone who is only coming along, which the next search does not inherit.
    guests: tuple[str, ...] = ()
    # The diner's saved diet is set aside for this search.
    ignores_profile: bool = False
    # Just the places that a strict need puts last.
    only_held_back: bool = False
    cuisines: tuple[Food, ...] = ()
    dishes: tuple[Food, ...] = ()
    excluded: tuple[Food, ...] = ()
    no_chains: bool = False
    min_price: int | None = None
    max_price: int | None = None
    min_stars: float | None = None
    aspects: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    when: When | None = None
    # Ranked by the diner's taste, or by likeness to the place with this id.
    for_me: bool = False
    like: int | None = None
    # The words to search reviews for, and those of them that no other field accounts for.
    topic: str = ""
    extra: str = ""

    def but(self, **changes: object) -> "Request":
        return self.model_copy(update=changes)

    def with_diets_of(self, other: "Request") -> "Request":
        return self.but(**{name: getattr(other, name) for name in DIET_FIELDS})

    def with_more_diets(self, other: "Request") -> "Request":
        both = {name: getattr(self, name) + getattr(other, name) for name in DIET_FIELDS}
        # A need that the diner shares with a guest is their own.
        own = {need for r in (self, other) for need in r.named_needs if need not in r.guests}
        both["guests"] = [need for need in both["guests"] if need not in own]
        return self.but(**{name: tuple(dict.fromkeys(needs)) for name, needs in both.items()})

    def stated(self) -> dict[str, object]:
        """The fields that are set."""
        return {name: value for name, value in self if value}

    @property
    def needs(self) -> tuple[str, ...]:
        """Diets and allergens. Where allergens are named, they replace allergies in general."""
        diets = (diet for diet in self.diets if diet != ALLERGY or not self.allergens)
        return (*diets, *self.allergens)

    @property
    def named_needs(self) -> tuple[str, ...]:
        """As the diner would list them, with the allergens that reviews are not read for."""
        known = (need for need in self.needs if need != ALLERGY or not self.other_allergens)
        return (*known, *self.other_allergens)

    def without_needs(self, unwanted: Collection[str]) -> "Request":
        """Dropping the last allergen drops the allergy, and dropping the allergy drops them all."""
        left = {
            name: tuple(need for need in getattr(self, name) if need not in unwanted)
            for name in DIET_FIELDS
        }
        had_foods = self.allergens or self.other_allergens
        if ALLERGY in unwanted or (had_foods and not left["allergens"] + left["other_allergens"]):
            left |= {"allergens": (), "other_allergens": ()}
            left["diets"] = tuple(diet for diet in left["diets"] if diet != ALLERGY)
        lighter = self.but(**left)
        held = lighter.named_needs
        marks = {name: tuple(n for n in left[name] if n in held) for name in ("strict", "guests")}
        return lighter.but(**marks)

    def is_strict(self, need: str) -> bool:
        """Harm with any allergen counts for them all, so one strict allergen makes all so."""
        if need == ALLERGY or need in self.allergens:
            return not {ALLERGY, *self.allergens, *self.other_allergens}.isdisjoint(self.strict)
        return need in self.strict

    @property
    def is_for_new_places(self) -> bool:
        return bool(self.for_me or self.like)

    @property
    def has_place(self) -> bool:
        return bool(self.cities or self.radius_km)
