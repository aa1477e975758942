"""The diets, allergens and precautions, as the data files define them."""

import re
from dataclasses import dataclass
from enum import StrEnum

from nlp.resources import settings, word_list
from nlp.words import words_of

ALLERGY = "allergy"
NEVER = "(?!)"


class Stance(StrEnum):
    GOOD = "good"
    BAD = "bad"


@dataclass(frozen=True, slots=True)
class Diet:
    """data/diets.toml explains the fields."""

    label: str
    claim: str
    category: str
    hints: str
    sure: str
    asked: str
    doubtful: str = NEVER
    avoids: str = NEVER
    denied: str = ""
    ruled_out_by: str = ""
    illness: str = NEVER
    illness_label: str = ""
    medical: bool = False
    implied_by: tuple[str, ...] = ()


DIETS = {name: Diet(**fields) for name, fields in settings("diets").items()}
_ALLERGEN_WORDS = settings("allergens")["words"]
ALLERGENS = {name: re.compile(rf"\b(?:{words})\b") for name, words in _ALLERGEN_WORDS.items()}
ANY_ALLERGEN = "|".join(_ALLERGEN_WORDS.values())
DIET_AVOIDING: dict[str, str] = settings("allergens")["diet"]

_MENTIONS = {
    name: re.compile(rf"\b(?:{diet.sure}|{diet.doubtful})", re.I) for name, diet in DIETS.items()
}
# "It is not, strictly speaking, kosher", as against "I am not kosher".
_THE_PLACE_IS_NOT = (
    r"\b(?:its|theyre|(?:it|this|they|place|restaurant|deli|kitchen|food|meats?) (?:is|are|was))"
    r"(?:nt|(?: \w+ly)? (?:not|no longer))(?: (?:\w+ly|speaking|an?|even|certified|100|,))*"
)
_DENIALS = {
    name: re.compile(rf"{_THE_PLACE_IS_NOT} (?:{diet.denied})\b")
    for name, diet in DIETS.items()
    if diet.denied
}
_FORBIDDEN = {
    name: re.compile(rf"\b(?:{diet.ruled_out_by})\b")
    for name, diet in DIETS.items()
    if diet.ruled_out_by
}
_PRECAUTIONS = {
    label: re.compile(rf"\b(?:{pattern})") for label, pattern in settings("precautions").items()
}
# The alternatives overlap, so without an atomic group a run of them takes exponential time.
_ONE = rf"(?>(?:{ANY_ALLERGEN})\b)"
_JOINED = r"(?: (?:,|and|or|nor|also|to|all|any|other|most|plus)){0,4}"
_LIST = rf"{_ONE}(?:{_JOINED} {_ONE}){{0,12}}"
_STATED_ALLERGY = re.compile(
    # After "to", the list may open with a food that is not among the nine.
    rf"\bal+erg\w+(?: reactions?)?(?: to \w+ (?:,|and|or)| like| including| such as)?"
    rf"{_JOINED} {_LIST}(?! free)"
    rf"|\b{_LIST} (?:(?:and|or) \w+ )?al+erg"
)
# "Gluten free" beside "allergy" is a menu's label, where "nut free" is about the allergy.
_FREE_OF = re.compile(rf"\b(?!gluten|dairy){_ONE} free\b")
_DOUBTS = {"wish", "if", "hope", "should", "whether", "poorly", "badly"}


def mention_of(diet: str, text: str) -> re.Match[str] | None:
    return _MENTIONS[diet].search(text)


def is_denied(diet: str, sentence: str) -> bool:
    return diet in _DENIALS and bool(_DENIALS[diet].search(" ".join(words_of(sentence))))


def names_a_forbidden_food(diet: str, sentence: str) -> bool:
    """One whose place on the menu rules the diet out, and not just to say that there is none."""
    words = words_of(sentence)
    is_named = diet in _FORBIDDEN and _FORBIDDEN[diet].search(" ".join(words))
    return bool(is_named) and word_list("negators").isdisjoint(words)


def speaks_of_imitations(text: str) -> bool:
    return not word_list("imitations").isdisjoint(words_of(text))


def allergens_in(words: str) -> list[str]:
    return [name for name, pattern in ALLERGENS.items() if pattern.search(words)]


def allergens_stated(text: str) -> list[str]:
    """What someone is allergic to, as against what they ate instead."""
    words = " ".join(words_of(text))
    return allergens_in(" , ".join(_STATED_ALLERGY.findall(words) or _FREE_OF.findall(words)))


def precautions_in(text: str) -> list[str]:
    """Those that the text says are taken for a diet, leaving out denials and wishes."""

    def is_taken(match: re.Match[str]) -> bool:
        before = words_of(match.string[: match.start()])
        after = words_of(match.string[match.end() :])
        return (word_list("negators") | _DOUBTS).isdisjoint(before[-6:] + after[:2])

    sentences = re.split(r"[.!?]", text.lower())
    return [
        label
        for label, pattern in _PRECAUTIONS.items()
        if any(is_taken(match) for sentence in sentences for match in pattern.finditer(sentence))
    ]
