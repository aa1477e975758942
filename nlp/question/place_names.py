"""Find the restaurants that a question names."""

import re
import sys
from bisect import bisect_left
from itertools import accumulate

from rapidfuzz import fuzz, process

from nlp.diets import DIETS
from nlp.question.foods import food_at
from nlp.question.sheet import PHRASES, Sheet, whole_words
from nlp.question.spelling import Speller
from nlp.question.vocabulary import Vocabulary
from nlp.resources import word_list
from nlp.words import keyword

LONGEST_NAME = 7
LEAST_LIKENESS = 88
FEWEST_BRANCHES = 4
# A word that reviews use more often than this is an ordinary one, however few places it names.
COMMON_SHARE, FEWEST_COMMON_USES = 5e-5, 50

_SEARCHING = re.compile(PHRASES["searching"])
_NAME_FRAME = re.compile("|".join(PHRASES["name_frames"]))
_ASKS_WHERE = re.compile(r"where is\b")
_ANY_DIET = whole_words("|".join(diet.asked for diet in DIETS.values()))


class PlaceNames:
    def __init__(self, vocabulary: Vocabulary, speller: Speller) -> None:
        self._vocabulary, self._speller = vocabulary, speller
        self._keys = [key for key, _, _ in vocabulary.places]
        self._closed = set(vocabulary.closed)
        self._common = max(FEWEST_COMMON_USES, COMMON_SHARE * sum(vocabulary.word_counts.values()))

    def read(self, sheet: Sheet) -> tuple[list[list[int]], list[str]]:
        """For each name that is asked about, the places that go by it; and the names refused."""
        is_a_comparison = any(sheet.find(PHRASES["comparing"]))
        is_a_search = _SEARCHING.match(sheet.text) and not (
            _ASKS_WHERE.match(sheet.text) or is_a_comparison
        )
        named: list[list[int]] = []
        refused = []
        for start, end in sheet.phrases(LONGEST_NAME):
            name = sheet.text[start:end]
            exact, longer = self._starting_with(name)
            if not (exact or longer) or not keyword(name.split()[-1]):
                continue
            # A place that is called after a dish is only meant where nothing else could be.
            is_expected = sheet.follows(start, "(?:me about|order at) the") or (
                is_a_comparison and named and sheet.follows(start, "and|with|vs|versus")
            )
            if is_expected and self._ends(sheet, end):
                sheet.cross_out(start, end)
                named.append(exact or longer)
            if is_expected or self._is_a_need(name):
                continue
            is_introduced = sheet.follows(start, rf"(?:{PHRASES['before_a_name']})(?: the)?") or (
                bool(named) and sheet.follows(start, "(?:and|or|with|than)(?: the)?")
            )
            is_a_model = sheet.follows(start, rf"(?:{PHRASES['similar']})(?: the)?")
            stands_alone = sheet.text[:start] in ("", "the ") and (
                end == len(sheet.text) or sheet.precedes(end, ",|in|or|vs|versus|hours|details")
            )
            places = []
            if self._is_a_chain(name, exact) and not food_at(sheet, end + 1, self._vocabulary):
                places = exact
            elif is_a_model or ((is_introduced or stands_alone) and not is_a_search):
                longer = longer if self._ends(sheet, end) else []
                # "Somewhere like home" names no place, though one may be called that.
                places = self._meant(
                    name, exact, longer, is_introduced or (is_a_model and " " in name)
                )
            if places and sheet.is_negated(start, end):
                refused.append(name)
            elif places and (is_a_model or not sheet.follows(start, PHRASES["likening"])):
                sheet.cross_out(start, end)
                named.append(places)
        if (
            not named
            and (misspelt := self.unknown(sheet))
            and (places := self.resembling(misspelt))
        ):
            sheet.took(re.escape(misspelt))
            named.append(places)
        return named, refused

    def unknown(self, sheet: Sheet) -> str | None:
        """The words where only a restaurant's name would make sense."""
        frame = _NAME_FRAME.match(sheet.unread)
        name = frame and next(filter(None, frame.groups())).removeprefix("the ")
        is_name = name and keyword(name.split()[0]) and not self._is_a_need(name)
        return name if is_name and any(map(self._is_distinctive, str(name).split())) else None

    def resembling(self, name: str) -> list[int]:
        """The places of a name that is sure to be one, though it may be short or misspelt."""
        exact, longer = self._starting_with(name)
        if exact or longer:
            return exact or longer
        # People leave out hyphens and spaces: "lolos" for Lo-Lo's.
        run_together = name.replace(" ", "")
        for key in self._keys[self._between(name[:1], name[:1] + chr(sys.maxunicode))]:
            if run_together in accumulate(key.split()):
                return self._starting_with(key)[0]
        nearest = process.extractOne(
            name, self._keys, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS
        )
        return self._starting_with(nearest[0])[0] if nearest else []

    def _starting_with(self, name: str) -> tuple[list[int], list[int]]:
        """The places of just this name, and those whose names go on from it."""
        places, spellings = self._vocabulary.places, (name, f"{name}s")
        # In the order of the keys, a space follows the end of a name, and "!" follows a space.
        exact = [row for own in spellings for row in places[self._between(own, f"{own} ")]]
        longer = [row for own in spellings for row in places[self._between(f"{own} ", f"{own}!")]]
        if exact and self._closed.issuperset(row[1] for row in exact):
            # A closed "Picasso" must not hide the "Picasso Kitchen" that everyone calls so.
            exact += longer
        return [row[1] for row in exact], [row[1] for row in longer]

    def _between(self, first: str, after: str) -> slice:
        return slice(bisect_left(self._keys, first), bisect_left(self._keys, after))

    def _meant(
        self, name: str, exact: list[int], longer: list[int], is_introduced: bool
    ) -> list[int]:
        words = name.split()
        if any(map(self._is_distinctive, words)):
            return exact or longer
        # "Thai Basil" and "Green" are names only where a name is expected.
        if is_introduced and not word_list("filler", "questions").issuperset(words):
            return exact or (longer if len(words) > 2 else [])
        return exact if len(words) > 2 else []

    def _is_a_chain(self, name: str, places: list[int]) -> bool:
        """Such a name is known wherever it stands, unless it is a plain word like Subway."""
        is_plain = " " not in name and self._vocabulary.is_english(name)
        return len(places) >= FEWEST_BRANCHES and not is_plain

    def _ends(self, sheet: Sheet, end: int) -> bool:
        """Whether a name could stop here: "Jack Stacks" is not short for Jack in the Box."""
        following = sheet.precedes(end, r"\w+")
        return (
            not following
            or not keyword(following[0])
            or following[0] in word_list("filler", "questions")
            or bool(
                sheet.precedes(end, "|".join([*PHRASES["about"].values(), PHRASES["comparing"]]))
            )
            or bool(_ANY_DIET.match(sheet.text, end + 1))
        )

    def _is_a_need(self, name: str) -> bool:
        vocabulary = self._vocabulary
        food = " ".join(filter(None, map(keyword, name.split())))
        is_dish = name.removesuffix("s") == vocabulary.dishes.get(food, "").removesuffix("s")
        return (
            is_dish
            or food in vocabulary.cuisines
            or name in vocabulary.cities
            or name in PHRASES["nicknames"]
            or name in vocabulary.states
            or any(town.population > 100_000 for town in vocabulary.towns_named(name))
            or bool(_ANY_DIET.fullmatch(name))
        )

    def _is_distinctive(self, word: str) -> bool:
        return (
            len(word) > 2
            and word.isalpha()
            and bool(keyword(word))
            and word not in word_list("filler", "questions")
            and word not in word_list("everyday", "ordinary_words")
            and self._vocabulary.word_counts.get(word, 0) < self._common
            and not self._is_a_need(self._speller.mend(word))
        )
