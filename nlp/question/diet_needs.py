"""Read diets and allergens from a question."""

import re
from dataclasses import dataclass, field

from nlp.diets import ALLERGY, ANY_ALLERGEN, DIETS, allergens_in
from nlp.question.sheet import PHRASES, Sheet, whole_words
from nlp.resources import word_list
from nlp.words import keyword

_OTHER = rf"(?:{PHRASES['other_allergens']})(?:e?s)?"
_AVOIDED = "|".join(diet.avoids for diet in DIETS.values())
_ITEM = rf"(?:{_AVOIDED}|{ANY_ALLERGEN}|{_OTHER})(?!\S)"
_LIST = rf"(?P<items>{_ITEM}(?:(?: (?:,|and|or|nor|also|any)){{0,3}} {_ITEM})*)"
_ANY = r"(?: (?:any|all|the|anything with|food with|most|some))?"
_ALLERGIC = r"(?:allerg\w+|anaphyla\w+)"


@dataclass(slots=True)
class DietNeeds:
    diets: list[str] = field(default_factory=list)
    allergens: list[str] = field(default_factory=list)
    other_allergens: list[str] = field(default_factory=list)
    # Diets that the diner says they do not follow.
    denied: list[str] = field(default_factory=list)


def read_diet_needs(sheet: Sheet) -> DietNeeds:
    needs = DietNeeds()
    speaks_of_allergy = any(
        not _is_denied(sheet, *match.span()) for match in sheet.find(DIETS[ALLERGY].asked)
    )
    for pattern, is_allergy in (
        (rf"{_ALLERGIC}(?: reactions?)? to{_ANY} {_LIST}", True),
        (rf"{_LIST} {_ALLERGIC}", True),
        (rf"{_LIST} (?:{PHRASES['does_harm']})", False),
        (rf"(?:{PHRASES['cannot_have']}){_ANY} {_LIST}", False),
    ):
        for match in sheet.take(pattern):
            if _is_denied(sheet, *match.span()) and not _means_without(sheet, match):
                needs.denied += _needs_in(match["items"], is_allergy).diets
            else:
                _add(needs, _needs_in(match["items"], is_allergy))
    for match in sheet.find(rf"(?:{PHRASES['does_without']}){_ANY} {_LIST}"):
        tastes = whole_words(f"{PHRASES['often_disliked']}|{_OTHER}")
        found = _needs_in(match["items"], False, None if speaks_of_allergy else tastes)
        if found.diets:
            sheet.cross_out(*match.span())
            _add(needs, found)
    for match in sheet.find(rf"{_ALLERGIC} to{_ANY} (\w+)"):
        if keyword(match[1]) and not _is_denied(sheet, *match.span()):
            needs.other_allergens.append(match[1])
            sheet.cross_out(*match.span(1))
    for name, diet in DIETS.items():
        for match in sheet.take(diet.asked):
            (needs.denied if _is_denied(sheet, *match.span()) else needs.diets).append(name)
    if ALLERGY in needs.diets:
        # As in "bad allergy, peanuts". Foods that people order are left alone.
        for match in sheet.find(ANY_ALLERGEN):
            if sheet.follows(match.start(), rf"{_ALLERGIC}(?: ,| is| are)*") or (
                not needs.allergens and not re.fullmatch(PHRASES["often_disliked"], match[0])
            ):
                needs.allergens += allergens_in(match[0])
                sheet.cross_out(*match.span())
    return needs


def _add(needs: DietNeeds, more: DietNeeds) -> None:
    needs.diets += more.diets
    needs.allergens += more.allergens
    needs.other_allergens += more.other_allergens


def _needs_in(items: str, is_allergy: bool, tastes: re.Pattern[str] | None = None) -> DietNeeds:
    """What it takes to avoid a list of foods, leaving out those that match `tastes`."""
    needs = DietNeeds()
    for match in whole_words(_ITEM).finditer(items):
        item = match[0]
        if tastes and tastes.fullmatch(item):
            continue
        diets = [name for name, diet in DIETS.items() if re.fullmatch(diet.avoids, item)]
        # People say "gluten allergy" for coeliac disease, but a wheat or milk allergy is just that.
        if diets and not (is_allergy and item != "gluten" and allergens_in(item)):
            needs.diets += diets
        else:
            needs.diets.append(ALLERGY)
            needs.allergens += allergens_in(item)
            needs.other_allergens += [] if allergens_in(item) else [item]
    return needs


def _means_without(sheet: Sheet, match: re.Match[str]) -> bool:
    """As in "no nuts allergic child", unlike "no nut allergy"."""
    return sheet.follows(match.start(), "no") and match[0].endswith("allergic")


def _is_denied(sheet: Sheet, start: int, end: int) -> bool:
    if sheet.precedes(end, PHRASES["no_longer"]):
        return True
    if sheet.follows(start, PHRASES["former"]):
        return not sheet.precedes(end, "(?:, )?and still|since")
    negation = sheet.lead_in(start, PHRASES["negation"])
    if negation is None:
        return False
    # Two negatives insist on the diet: "can't eat anything that isn't halal".
    clause = re.split(r",| but | and ", sheet.text[:negation])[-1]
    return word_list("negators").isdisjoint(clause.split()[-6:])
