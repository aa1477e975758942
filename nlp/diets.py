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
    implied_by: tuple[str, ...] = ()


DIETS = {name: Diet(**fields) for name, fields in settings("diets").items()}
_ALLERGEN_WORDS = settings("allergens")["words"]
ALLERGENS = {name: re.compile(rf"\b(?:{words})\b") for name, words in _ALLERGEN_WORDS.items()}
ANY_ALLERGEN = "|".join(_ALLERGEN_WORDS.values())
DIET_AVOIDING: dict[str, str] = settings("allergens")["diet"]

_MENTIONS = {
    name: re.compile(rf"\b(?:{diet.sure}|{diet.doubtful})", re.I) for name, diet in DIETS.items()
}
_PRECAUTIONS = {
    label: re.compile(rf"\b(?:{pattern})") for label, pattern in settings("precautions").items()
}
_ONE = rf"(?:{ANY_ALLERGEN})\b"
_JOINED = r"(?: (?:,|and|or|nor|also|to|all|any|other|most|plus))*"
ALLERGEN_LIST = rf"{_ONE}(?:{_JOINED} {_ONE})*"
_STATED_ALLERGY = re.compile(
    # After "to", the list may open with a food that is not among the nine.
    rf"\bal+erg\w+(?: reactions?)?(?: to \w+ (?:,|and|or)| like| including| such as)?"
    rf"{_JOINED} {ALLERGEN_LIST}(?! free)"
    rf"|\b{ALLERGEN_LIST} (?:(?:and|or) \w+ )?(?:al+erg|free\b)"
)


def mention_of(diet: str, text: str) -> re.Match[str] | None:
    return _MENTIONS[diet].search(text)


def allergens_in(words: str) -> list[str]:
    return [name for name, pattern in ALLERGENS.items() if pattern.search(words)]


def allergens_stated(text: str) -> list[str]:
    """What someone is allergic to, as against what they ate instead."""
    stated = _STATED_ALLERGY.findall(" ".join(words_of(text)))
    # "Gluten free" beside "allergy" is a menu's label, where "nut free" is about the allergy.
    return allergens_in(
        " , ".join(s for s in stated if not s.endswith(("gluten free", "dairy free")))
    )


def precautions_in(text: str) -> list[str]:
    """Those that the text says are taken, leaving out "no separate fryer" and wishes."""
    lowered = text.lower()
    doubts = word_list("negators") | {"wish", "if", "hope", "should", "whether"}

    def is_taken(match: re.Match[str]) -> bool:
        sentence_so_far = re.split(r"[.!?]", lowered[: match.start()])[-1]
        return doubts.isdisjoint(words_of(sentence_so_far)[-6:])

    return [
        label
        for label, pattern in _PRECAUTIONS.items()
        if any(map(is_taken, pattern.finditer(lowered)))
    ]
