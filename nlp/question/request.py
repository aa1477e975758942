"""What a diner is looking for."""

from typing import Literal

from pydantic import BaseModel

DAY = 24 * 60
# 0 is Monday.
Day = int | Literal["today", "tomorrow"] | None
DIET_FIELDS = ("diets", "allergens", "other_allergens")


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
    # Ranked by the diner's favourites.
    for_me: bool = False
    # The words to search reviews for, and those of them that no other field accounts for.
    topic: str = ""
    extra: str = ""

    def but(self, **changes: object) -> "Request":
        return self.model_copy(update=changes)

    def with_diets_of(self, other: "Request") -> "Request":
        return self.but(**{name: getattr(other, name) for name in DIET_FIELDS})

    def with_more_diets(self, other: "Request") -> "Request":
        both = {name: getattr(self, name) + getattr(other, name) for name in DIET_FIELDS}
        return self.but(**{name: tuple(dict.fromkeys(needs)) for name, needs in both.items()})

    def stated(self) -> dict[str, object]:
        """The fields that are set."""
        return {name: value for name, value in self if value}

    @property
    def has_place(self) -> bool:
        return bool(self.cities or self.radius_km)
