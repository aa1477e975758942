"""Plain signs of an incident near a passage, which the stance model alone too often misses."""

import re
from collections.abc import Collection

from nlp.diet_passages import Passage
from nlp.diets import DIETS
from nlp.resources import settings, word_list
from nlp.sentences import SplitTexts
from nlp.words import words_of

SENTENCES_BEFORE = 2
# A reaction is often told at the very end of the story.
SENTENCES_AFTER = {"reaction": 8, "served": 3}
# Added to the log-odds of an incident.
WEIGHTS = {"reaction": 3.0, "served": 2.0}
# Taken from them when the story names nothing that the diet forbids.
NO_BREACH = 2.5
WORDS_LOOKED_BACK = 6

_SIGNS = {kind: re.compile(rf"\b(?:{settings('harm')[kind]})\b") for kind in WEIGHTS}
_BREACHES = {
    diet: re.compile(
        rf"\b(?:{'|'.join(settings('harm')['foods'][kind] for kind in kinds)}"
        rf"|(?:not|non|isnt|wasnt|arent|werent)(?: \w+){{0,2}} (?:{DIETS[diet].sure})"
        r"|(?:it|they) (?:wasnt|werent|(?:was|were) not)(?= ,|$))\b"
    )
    for diet, kinds in settings("harm")["breaches"].items()
}


def signs_of_harm(split: SplitTexts, passage: Passage) -> dict[str, int]:
    """For each kind of sign that there is, its first sentence."""
    review = split.sentences_of(split.texts_of[passage.first])
    found = {}
    for kind, after in SENTENCES_AFTER.items():
        # A vegetarian who fell ill most likely had food poisoning.
        if kind != "reaction" or DIETS[passage.diet].medical:
            first = max(review.start, passage.mentions[0] - SENTENCES_BEFORE)
            nearby = range(first, min(review.stop, passage.mentions[-1] + after + 1))
            found[kind] = next((n for n in nearby if _shows(kind, split.sentence(n))), None)
    return {kind: sentence for kind, sentence in found.items() if sentence is not None}


def alarm_of(split: SplitTexts, passage: Passage, signs: Collection[str]) -> float:
    """In log-odds. The model hears an incident in any story of a meal that went wrong."""
    breach = _BREACHES.get(passage.diet)
    sentences = (split.sentence(n) for n in range(passage.first, passage.last + 1))
    is_plausible = (
        signs or not breach or any(breach.search(" ".join(words_of(s))) for s in sentences)
    )
    return sum(WEIGHTS[kind] for kind in signs) if is_plausible else -NO_BREACH


def tells_of_a_reaction(split: SplitTexts) -> bool:
    """By its words alone, for where there is no time for the model."""
    return any(_shows("reaction", split.sentence(n)) for n in range(len(split.spans)))


def _shows(kind: str, sentence: str) -> bool:
    words = " ".join(words_of(sentence))
    doubts = word_list("unreal", "harm") | word_list("negators")
    return any(
        doubts.isdisjoint(words[: match.start()].split()[-WORDS_LOOKED_BACK:])
        and (kind == "served" or doubts.isdisjoint(match[0].split()))
        for match in _SIGNS[kind].finditer(words)
    )
