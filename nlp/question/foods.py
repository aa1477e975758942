"""Read the cuisines and dishes that a diner wants, and those they do not."""

import re
from dataclasses import dataclass, field

from nlp.dishes import listed_dishes
from nlp.question.request import Food
from nlp.question.sheet import PHRASES, Sheet
from nlp.question.vocabulary import Vocabulary
from nlp.words import keyword

LONGEST_NAME = 5
_WORD = re.compile(r"[^\W_]+")
_JOINERS = ("and", "n")


@dataclass(slots=True)
class Foods:
    cuisines: list[Food] = field(default_factory=list)
    dishes: list[Food] = field(default_factory=list)
    excluded: list[Food] = field(default_factory=list)


def food_at(sheet: Sheet, start: int, vocabulary: Vocabulary) -> int:
    """Where the longest cuisine or dish that starts here ends; 0 if none does."""
    longest, position = 0, start
    terms: list[str] = []
    for _ in range(LONGEST_NAME):
        word = _WORD.match(sheet.unread, position)
        if not word or not (keyword(word[0]) or (terms and word[0] in _JOINERS)):
            break
        if keyword(word[0]):
            terms.append(keyword(word[0]))
            if _is_food(sheet.text[start : word.end()], " ".join(terms), vocabulary):
                longest = word.end()
        position = word.end() + 1
    return longest


def _is_food(written: str, key: str, vocabulary: Vocabulary) -> bool:
    if key in vocabulary.cuisines:
        return True
    name = vocabulary.dishes.get(key)
    # "Make" has the stem of "makings", but only a plural is the same word.
    return name is not None and (" " in key or _singular(name) == _singular(written))


def _singular(word: str) -> str:
    return re.sub("(?:ies|ie|y|es|e|s)$", "", word)


def read_foods(sheet: Sheet, vocabulary: Vocabulary) -> Foods:
    foods = Foods()
    dish_end = excluded_end = -2
    for start, _ in sheet.phrases(1):
        end = food_at(sheet, start, vocabulary)
        if not end:
            continue
        written = sheet.text[start:end]
        terms = tuple(filter(None, map(keyword, written.split())))
        label, categories = vocabulary.cuisines.get(" ".join(terms), (written, []))
        is_cuisine = bool(categories) and terms not in listed_dishes()
        food = Food(
            label=label if is_cuisine else written, terms=terms, categories=tuple(categories)
        )
        continues_exclusion = excluded_end > 0 and sheet.text[excluded_end:start] in (
            " or ",
            " nor ",
            " ",
        )
        just_had = sheet.follows(start, PHRASES["had"]) and sheet.precedes(end, PHRASES["lately"])
        if continues_exclusion or just_had or sheet.is_negated(start, end):
            sheet.cross_out(start, end)
            foods.excluded.append(food)
            excluded_end = end
            continue
        sheet.cross_out(start, end, keep=True)
        if is_cuisine:
            foods.cuisines.append(food)
            continue
        if start == dish_end + 1:
            # "Lobster tacos" is one dish, whether or not the corpus knows it.
            first = foods.dishes.pop()
            food = Food(label=f"{first.label} {food.label}", terms=first.terms + terms)
        foods.dishes.append(food)
        dish_end = end
    return foods
