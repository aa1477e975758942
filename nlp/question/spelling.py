"""Mend misspellings of the words that matter: diets, cities, cuisines and dishes."""

from collections import defaultdict

from rapidfuzz import process
from rapidfuzz.distance import OSA

from nlp.dishes import listed_dishes
from nlp.question.sheet import name_key
from nlp.question.vocabulary import Vocabulary, state_of
from nlp.resources import word_list
from nlp.words import keyword

SHORTEST, SHORTEST_FOR_TWO_SLIPS = 4, 8
# Reviewers misspell too, so a word in the corpus is a slip if its neighbour is far more common.
# Long words have few real neighbours, and are misspelt more.
SLIP_RATIOS = {1: 100, 2: 10}
LARGE_TOWN = 200_000


class Speller:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        foods = [label for label, _ in vocabulary.cuisines.values()] + [*listed_dishes().values()]
        # In order of precedence, for slips that are as near to one as to another.
        names = [
            *sorted(word_list("spelling_targets", "questions")),
            *vocabulary.cities,
            *map(name_key, foods),
            *(name for name, towns in vocabulary.towns.items() if towns[0][2] >= LARGE_TOWN),
        ]
        codes = {state_of(keys[0]).lower() for keys in vocabulary.cities.values()}
        self._states = {*filter(keyword, codes), *vocabulary.states}
        self._targets: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for name in filter(None, names):
            self._targets[name[0]].setdefault(name.replace(" ", ""), name)
        for word in " ".join([*vocabulary.cities, *map(name_key, foods)]).split():
            self._targets[word[0]].setdefault(word, word)

    def mend(self, text: str) -> str:
        words = text.split()
        # Before a state, even an English word is a city's name: "temp AZ".
        before_state = [word in self._states for word in words[1:]] + [False]
        return " ".join(map(self._mend_word, words, before_state))

    def _mend_word(self, word: str, is_before_state: bool) -> str:
        vocabulary = self._vocabulary
        targets = self._targets.get(word[0], {})
        if is_before_state and len(word) >= SHORTEST and word not in vocabulary.towns:
            city = process.extractOne(
                word, vocabulary.cities.keys(), scorer=OSA.distance, score_cutoff=1
            )
            if city:
                return city[0]
        if (
            len(word) < SHORTEST
            or not word.isalpha()
            or word in vocabulary.towns
            or word in word_list("filler", "questions")
            or not keyword(word)
            or vocabulary.is_english(word)
            or vocabulary.is_english(word.removesuffix("s"))
        ):
            return word
        slips = 2 if len(word) >= SHORTEST_FOR_TWO_SLIPS else 1
        nearest = process.extractOne(word, targets.keys(), scorer=OSA.distance, score_cutoff=slips)
        if nearest is None or keyword(targets[nearest[0]]) == keyword(word):
            return word
        meant, counts = targets[nearest[0]], vocabulary.word_counts
        uses = min(counts.get(part, 0) for part in meant.split())
        # A diet's name is too important to miss because the corpus often misspells it.
        is_need = meant in word_list("spelling_targets", "questions")
        return meant if is_need or SLIP_RATIOS[slips] * counts.get(word, 0) <= uses else word
