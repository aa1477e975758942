"""How a review's report bears on a diner's need, which is a diet or an allergen."""

from collections.abc import Collection
from enum import IntEnum

from nlp.diets import ALLERGENS, ALLERGY, DIET_AVOIDING, DIETS, Stance

NEEDS = (*DIETS, *ALLERGENS)


class Bearing(IntEnum):
    """In order of weight."""

    GOOD = 1
    BAD = 2
    INCIDENT = 3


def bearing_on(
    need: str, diet: str, stance: str, incident: bool, allergens: Collection[str]
) -> Bearing | None:
    if incident:
        return Bearing.INCIDENT if _shares_harm(need, diet, allergens) else None
    if need in ALLERGENS:
        # Peanut is not shellfish, but staff who shrug at "an allergy" are a risk for both.
        bears = diet == ALLERGY and (need in allergens or (stance == Stance.BAD and not allergens))
    elif stance == Stance.GOOD:
        bears = diet == need or diet in DIETS[need].implied_by
    else:
        # With nothing for vegetarians, there is nothing for vegans.
        bears = diet == need or need in DIETS[diet].implied_by
    return (Bearing.GOOD if stance == Stance.GOOD else Bearing.BAD) if bears else None


def _shares_harm(need: str, diet: str, allergens: Collection[str]) -> bool:
    if need in ALLERGENS:
        return diet in (ALLERGY, DIET_AVOIDING.get(need))
    return (
        diet == need
        or diet in DIETS[need].implied_by
        or need in DIETS[diet].implied_by
        or need in map(DIET_AVOIDING.get, allergens)
    )


def need_label(need: str) -> str:
    return DIETS[need].label if need in DIETS else f"{need.replace('_', ' ')} allergy"


def related_needs(need: str) -> tuple[str, ...]:
    """Whose evidence is worth knowing of, though it confirms nothing, when this need has none."""
    if need not in ALLERGENS:
        return ()
    return (DIET_AVOIDING[need], ALLERGY) if need in DIET_AVOIDING else (ALLERGY,)
