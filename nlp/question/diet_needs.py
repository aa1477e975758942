"""Read diets and allergens from a question. In doubt, a diet is a need."""

import re
from dataclasses import dataclass, field

from nlp.diets import ALLERGY, ANY_ALLERGEN, DIETS, allergens_in
from nlp.question.request import Request
from nlp.question.sheet import CROSSED_OUT, LOOK_BACK, PHRASES, Sheet, whole_words
from nlp.resources import settings, word_list

_OTHER = rf"(?:{PHRASES['other_allergens']})(?:e?s)?"
_AVOIDED = "|".join(diet.avoids for diet in DIETS.values())
_NO_FOOD = "|".join(
    [
        *sorted(filter(str.isalpha, word_list("stop") | word_list("filler", "questions"))),
        *settings("foods")["cuisines"],
        *(diet.asked for diet in DIETS.values()),
        PHRASES["negation"],
    ]
)
# The alternatives overlap, so without atomic groups a run of them takes exponential time.
_KNOWN = rf"(?>(?:{_AVOIDED}|{ANY_ALLERGEN}|{_OTHER})(?!\S))"
_UNKNOWN = rf"(?>(?!(?:{_NO_FOOD})(?!\S))[a-z]{{3,}}(?!\S))"
_JOINER = r"(?: (?:,|and|or|nor|also|to|any|all|the|most|some|raw|red|cooked|anything with))"
_LIST = rf"(?P<items>{_KNOWN}(?:{_JOINER}{{0,3}} {_KNOWN}){{0,12}})"
# A food that no list knows counts at the start, after "and", or on the way to one that is known.
_FURTHER = rf"(?: , {_UNKNOWN}){{0,4}}(?:{_JOINER}{{0,3}} {_KNOWN}| and {_UNKNOWN})"
_OPEN_LIST = rf"(?P<items>(?:{_KNOWN}|{_UNKNOWN})(?:{_FURTHER}){{0,12}})"
_ANY = rf"{_JOINER}{{0,3}}"
_ALLERGIC = r"(?:allerg\w+|anaphyla\w+)"
_IN_ANY_FORM = rf"(?: (?:{PHRASES['made_of_it']}))?"
_DOING_WITHOUT = rf"(?:{PHRASES['does_without']}|{PHRASES['negation']}){_ANY} {_LIST}{_IN_ANY_FORM}"
_KEPT_OUT = rf"(?<!the )(?<!their )(?<!is )(?P<items>{ANY_ALLERGEN}) (?:{PHRASES['is_kept_out']})"
_ENDS = "(?=$| (?:,|and|but|in) )"
_NOT_MEANT = _LIST.replace("<items>", "<others>")
_CORRECTIONS = (
    rf"(?<!not ){_ALLERGIC} to {_LIST}(?: ,| but)* not(?: to)? {_NOT_MEANT}{_ENDS}",
    rf"(?:not|isnt) {_ALLERGIC} to {_NOT_MEANT}(?: ,| but)* (?:only|just)(?: to)? {_LIST}{_ENDS}",
)
_SYMPTOMS, _DANGERS = whole_words(PHRASES["symptoms"]), whole_words(PHRASES["dangers"])
_CLAUSE_END = re.compile(r",| but | and ")
_OTHERS = whole_words(PHRASES["someone_else"])
_TASTES = whole_words(f"{PHRASES['often_disliked']}|{_OTHER}")


@dataclass(slots=True)
class DietNeeds:
    diets: list[str] = field(default_factory=list)
    allergens: list[str] = field(default_factory=list)
    other_allergens: list[str] = field(default_factory=list)
    # Diets and allergens that the diner says they do not have.
    denied: list[str] = field(default_factory=list)
    drops_all: bool = False

    @property
    def request(self) -> Request:
        return Request().with_more_diets(
            Request(
                diets=tuple(self.diets),
                allergens=tuple(self.allergens),
                other_allergens=tuple(self.other_allergens),
            )
        )

    def avoid(self, foods: str, is_allergy: bool = False, may_be_taste: bool = False) -> bool:
        """Add what it takes to avoid a list of foods, and say whether that is anything."""
        before = len(self.diets)
        for match in whole_words(f"{_KNOWN}|{_UNKNOWN}").finditer(foods):
            food = match[0]
            if re.fullmatch(_JOINER, f" {food}") or (may_be_taste and _TASTES.fullmatch(food)):
                continue
            diets = [name for name, diet in DIETS.items() if re.fullmatch(diet.avoids, food)]
            # "Gluten allergy" means coeliac disease, but a wheat or milk allergy is just that.
            if diets and not (is_allergy and food != "gluten" and allergens_in(food)):
                self.diets += diets
            else:
                self.diets.append(ALLERGY)
                self.allergens += allergens_in(food)
                self.other_allergens += [] if allergens_in(food) else [food]
        return len(self.diets) > before


def read_diet_needs(sheet: Sheet) -> DietNeeds:
    needs, denied = DietNeeds(), DietNeeds()

    def heard(match: re.Match[str], is_denied: bool) -> DietNeeds:
        """That a friend is not vegan leaves the diner as vegan as they were."""
        is_news = any(sheet.find("any ?more|no longer|used to|" + PHRASES["no_longer"]))
        if is_denied and not is_news and _OTHERS.search(_clause_before(sheet, match.start())):
            return DietNeeds()
        return denied if is_denied else needs

    for match in sheet.take(PHRASES["no_diet"]):
        lead = _clause_before(sheet, match.start())
        needs.drops_all = word_list("negators").isdisjoint(lead.split()) and not _OTHERS.search(
            lead
        )
    mentions = sheet.find(DIETS[ALLERGY].asked)
    speaks_of_allergy = any(not _is_denied(sheet, *match.span()) for match in mentions)
    for match in (match for pattern in _CORRECTIONS for match in sheet.take(pattern)):
        needs.avoid(match["items"], is_allergy=True)
        heard(match, is_denied=True).avoid(match["others"], is_allergy=True)
    for pattern, is_allergy in (
        (rf"{_ALLERGIC}(?: reactions?)? to{_ANY} {_OPEN_LIST}", True),
        (rf"{_LIST} {_ALLERGIC}", True),
        (rf"{_LIST} (?:{PHRASES['does_harm']})", False),
        (rf"(?:{PHRASES['cannot_have']}){_ANY} {_LIST}{_IN_ANY_FORM}", False),
    ):
        for match in sheet.take(pattern):
            # "No nuts allergic child" is a need, unlike "no nut allergy".
            is_denied = _is_denied(sheet, *match.span()) and not match[0].endswith("allergic")
            heard(match, is_denied).avoid(match["items"], is_allergy)
    for match in sheet.find(_KEPT_OUT):
        if needs.avoid(match["items"], may_be_taste=bool(sheet.precedes(match.end(), "for|to"))):
            sheet.cross_out(*match.span())
    for match in sheet.find(_DOING_WITHOUT):
        if needs.avoid(match["items"], may_be_taste=not speaks_of_allergy):
            sheet.cross_out(*match.span())
    for name, diet in DIETS.items():
        for match in sheet.take(diet.asked):
            heard(match, _is_denied(sheet, *match.span())).diets.append(name)
    if ALLERGY in needs.diets and not needs.allergens:
        # As in "bad allergy: eggs and fish". Elsewhere, foods that people order are left alone.
        for match in sheet.find(_LIST):
            is_listed = sheet.follows(match.start(), rf"{_ALLERGIC}(?: ,| is| are)*")
            if needs.avoid(match["items"], is_allergy=True, may_be_taste=not is_listed):
                sheet.cross_out(*match.span())
    for match in sheet.find(rf"(?:{ANY_ALLERGEN})(?:(?: ,| and| or)+ (?:{ANY_ALLERGEN})){{0,8}}"):
        # Whatever the wording, nobody who fears a food should be sent to where it is praised.
        clause = _unread_clause(sheet, *match.span())
        has_symptoms = _SYMPTOMS.search(clause)
        # In "almond milk, as I can't have dairy", the danger belongs to a need that has been read.
        is_feared = (has_symptoms or _DANGERS.search(clause)) and CROSSED_OUT not in clause
        if is_feared and needs.avoid(match[0], may_be_taste=not has_symptoms):
            sheet.cross_out(*match.span())
            sheet.took(f"{PHRASES['symptoms']}|{PHRASES['dangers']}")
    held = (*needs.diets, *needs.request.named_needs)
    needs.denied = [need for need in denied.request.named_needs if need not in held]
    return needs


def _clause_before(sheet: Sheet, position: int) -> str:
    return _CLAUSE_END.split(sheet.text[max(0, position - LOOK_BACK) : position])[-1]


def _unread_clause(sheet: Sheet, start: int, end: int) -> str:
    rest = _CLAUSE_END.split(sheet.text[start : end + LOOK_BACK])[0]
    return sheet.unread[start - len(_clause_before(sheet, start)) : start + len(rest)]


def _is_denied(sheet: Sheet, start: int, end: int) -> bool:
    if sheet.precedes(end, PHRASES["no_longer"]):
        return True
    denial = sheet.lead_in(start, f"{PHRASES['former']}|{PHRASES['negation']}")
    if denial is None or sheet.precedes(end, "(?:, )?and still|since"):
        return False
    # Two negatives insist: "don't forget my allergy", "can't eat anything that isn't halal".
    clause = _clause_before(sheet, denial).split()[-6:]
    if not word_list("negators").isdisjoint(clause):
        return False
    wording = sheet.text[denial:start]
    if re.search("need|have to", wording):
        return True
    # "That one isn't vegan" and "no vegan options?" are complaints.
    is_a_condition = re.search(r"allerg|co?eliac|intoleran", sheet.text[start:end])
    return not (
        sheet.precedes(end, "options?|menus?|choices?|enough")
        or ("have" in wording and not is_a_condition)
        or sheet.follows(denial, "(?:thats?|its?|they|those|these|one|place)(?: is| are)?")
        or sheet.follows(denial, "(?:is|are) there|there (?:is|are)|theres")
    )
