"""Carry a diner's own corrections over to the next version of their review."""

from rapidfuzz import fuzz

from bot.reviews.reading import Glance, diets_in, quote_for
from db.diner_tables import DinerReview
from nlp.predictors.model import Predictors

# Out of 100. Below it, the diner has written something else, and not touched up what they had.
LEAST_LIKENESS = 70


def keep_corrections(
    before: DinerReview, draft: DinerReview, new: Glance, predictors: Predictors
) -> None:
    """In a touch-up, a correction holds unless the text now reads otherwise, and harm stays."""
    if fuzz.partial_ratio(before.text, draft.text) < LEAST_LIKENESS:
        return
    old = Glance.at(before.text, predictors)
    if new.grade == old.grade and abs((new.stars or 0) - (old.stars or 0)) <= 1:
        draft.stars = before.stars or draft.stars
    for name in old.aspects.keys() | before.aspects.keys():
        if new.aspects.get(name) == old.aspects.get(name):
            draft.aspects.pop(name, None)
            draft.aspects |= {name: before.aspects[name]} if name in before.aspects else {}
    read_before = diets_in(before.text, old)
    for diet in dict.fromkeys([*read_before, *before.diets]):
        chosen = before.diets.get(diet)
        then, now = read_before.get(diet), draft.diets.get(diet)
        is_still_corrected = _verdict(now) == _verdict(then) != _verdict(chosen)
        is_harm_unread = chosen and chosen["incident"] and not (now and now["incident"])
        if is_harm_unread or is_still_corrected:
            draft.diets.pop(diet, None)
            if chosen:
                draft.diets[diet] = chosen | {"quote": quote_for(draft.text, chosen["stance"])}


def _verdict(found: dict[str, object] | None) -> tuple[object, object]:
    return (found["stance"], found["incident"]) if found else (None, False)
