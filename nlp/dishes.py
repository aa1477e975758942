"""Find the names of dishes in reviews, from how people speak of what they ordered."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from nlp.aspects import aspect_model
from nlp.resources import settings, word_list
from nlp.words import Words, keyword, keywords_of, words_of

LONGEST_NAME = 4
# On the sub-topic model's weight for "this clause is about food".
LEAST_FOOD_WEIGHT = 1.8


@cache
def listed_dishes() -> dict[tuple[str, ...], str]:
    foods = settings("foods")
    return {keywords_of(name): name for name in foods["dishes"] + foods["named_after_places"]}


def listed_dishes_in(text: str) -> list[str]:
    """The keywords of those whose name is one word."""
    return sorted({term for term in keywords_of(text) if (term,) in listed_dishes()})


def dishes_named(sentences: Words) -> Iterator[tuple[int, str, bool]]:
    """(sentence, dish, whether ordered) for each "we tried the X" and "the X was" of a food."""
    numbers = sentences.text_numbers
    in_name = sentences.mapped(lambda word: word.isalpha() and bool(keyword(word)), bool)
    for before, after in _joined_by_and():
        in_name[1:-1] |= (
            sentences.among({"and", "n"})[1:-1]
            & sentences.among({before})[:-2]
            & sentences.among({after})[2:]
        )
    opens_sentence = np.diff(numbers, prepend=-1) != 0
    breaks = np.append(np.flatnonzero(~in_name | opens_sentence), len(numbers))
    articles = np.flatnonzero(sentences.among({"the", "their"}))
    ends = breaks[np.searchsorted(breaks, articles + 1)]

    ordered = sentences.among(word_list("ordering"))[articles - 1] & ~opens_sentence[articles]
    described = np.append(sentences.among(word_list("being")) & ~opens_sentence, False)[ends]
    named = (ordered | described) & (ends > articles + 1) & (ends <= articles + 1 + LONGEST_NAME)
    named &= sentences.mapped(is_food, bool)[ends - 1]
    ids = sentences.ids
    for article, end, was_ordered in np.stack([articles, ends, ordered], axis=1)[named].tolist():
        words = [sentences.vocabulary[word] for word in ids[article + 1 : end].tolist()]
        yield int(numbers[article]), " ".join(words), bool(was_ordered)


@cache
def _joined_by_and() -> list[tuple[str, str]]:
    names = map(words_of, listed_dishes().values())
    return [(words[0], words[2]) for words in names if words[1:2] == ["and"]]


@cache
def _not_dishes() -> set[str]:
    return set(map(keyword, word_list("no_dish")))


@cache
def is_food(word: str, least_weight: float = LEAST_FOOD_WEIGHT) -> bool:
    if keyword(word) in _not_dishes():
        return False
    model = aspect_model()
    number = model.features.words.get(word)
    # A word that is ordered and is unknown to everyday English is most likely a foreign dish.
    if number is None or (keyword(word),) in listed_dishes():
        return True
    return bool(model.weights[number, model.heads.index("food")] >= least_weight)
