"""Weigh what reviewers ate against what they call a place: a "kosher deli" may well serve ham."""

from collections.abc import Iterator, Sequence

import numpy as np

from nlp.diet_reader import DietReport
from nlp.diets import DIETS, Stance, names_a_forbidden_food, speaks_of_imitations
from nlp.sentences import SplitTexts
from nlp.words import Integers

# One or two may be joking, or writing of a former owner.
LEAST_WITNESSES = 3


def with_contradictions(
    reports: Sequence[DietReport], split: SplitTexts, places: Integers, voices: Integers
) -> list[DietReport]:
    """Reviews of forbidden food count against a place, once they outnumber those that vouch for it.

    `places` and `voices` have an entry for each text.
    """
    by_key = {(report.text, report.diet): report for report in reports}
    vouching = [r for r in reports if r.stance is Stance.GOOD and DIETS[r.diet].ruled_out_by]
    for place, diet in sorted({(places[r.text], r.diet) for r in vouching}):
        against = list(_witnesses(split, np.flatnonzero(places == place).tolist(), diet))
        witnesses = {voices[report.text] for report in against}
        friends = {voices[r.text] for r in vouching if (places[r.text], r.diet) == (place, diet)}
        if len(witnesses) >= max(LEAST_WITNESSES, len(friends - witnesses) + 1):
            for report in against:
                earlier = by_key.get((report.text, diet))
                if not earlier or earlier.stance is Stance.GOOD:
                    by_key[report.text, diet] = report
    return list(by_key.values())


def _witnesses(split: SplitTexts, texts: Sequence[int], diet: str) -> Iterator[DietReport]:
    for text in texts:
        sentences = split.sentences_of(text)
        telling = [n for n in sentences if names_a_forbidden_food(diet, split.sentence(n))]
        if telling and not speaks_of_imitations(split.texts[text]):
            quote = split.spans[max(telling, key=split.words.lengths.__getitem__)]
            yield DietReport(text, diet, Stance.BAD, 0.0, False, [], [], quote, [])
