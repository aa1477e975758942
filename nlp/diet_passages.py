"""Find the stretches of a review that speak of a diet."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit

from nlp.diets import DIETS, mention_of
from nlp.linear import WordModel
from nlp.resources import WEIGHTS
from nlp.sentences import SplitTexts
from nlp.words import Words

RELEVANCE_MODEL = WEIGHTS / "relevance.npz"
# Low, because the stance model can still dismiss a passage but cannot find a missed one.
LEAST_RELEVANCE = 0.2
# What went wrong is usually told after the mention, and what "it" is comes just before.
SENTENCES_BEFORE, SENTENCES_AFTER = 1, 3
MOST_WORDS = 100

_HINT = re.compile("|".join(diet.hints for diet in DIETS.values()))
_SURE = {name: re.compile(rf"\b(?:{diet.sure})", re.I) for name, diet in DIETS.items()}


@dataclass(frozen=True, slots=True)
class Passage:
    """Sentences `first` to `last`, of which `mentions` name the diet."""

    diet: str
    first: int
    last: int
    mentions: tuple[int, ...]


def find_passages(split: SplitTexts) -> list[Passage]:
    mentions: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
    for sentence, diet in _mentions(split):
        mentions[split.texts_of[sentence], diet].append(sentence)
    lengths = split.words.lengths.tolist()
    return [
        passage
        for (text, diet), sentences in mentions.items()
        for passage in _around(diet, sentences, split.sentences_of(text), lengths)
    ]


def _mentions(split: SplitTexts) -> Iterator[tuple[int, str]]:
    is_hint = split.words.mapped(lambda word: bool(_HINT.match(word)), bool)
    hinted = np.unique(split.words.text_numbers[is_hint]).tolist()
    sentences = [split.sentence(number) for number in hinted]
    model = _relevance_model()
    relevant = expit(model.logits(Words.of(sentences))) >= LEAST_RELEVANCE
    for number, sentence, verdicts in zip(hinted, sentences, relevant, strict=True):
        # A diet that was added since the classifier was trained has no verdict.
        verdict = dict(zip(model.heads, verdicts, strict=True))
        for diet in DIETS:
            if mention_of(diet, sentence) and (
                verdict.get(diet, True) or _SURE[diet].search(sentence)
            ):
                yield number, diet


def _around(
    diet: str, mentions: Sequence[int], review: range, lengths: Sequence[int]
) -> Iterator[Passage]:
    """Cover the mentions with as few passages as fit the stance model."""
    waiting = list(mentions)
    while waiting:
        first = max(review.start, waiting[0] - SENTENCES_BEFORE)
        if sum(lengths[first : waiting[0] + 1]) > MOST_WORDS / 2:
            first = waiting[0]
        taken = [waiting.pop(0)]
        last = taken[0]
        while last + 1 < review.stop and last < taken[-1] + SENTENCES_AFTER:
            if sum(lengths[first : last + 2]) > MOST_WORDS:
                break
            last += 1
            if waiting and waiting[0] == last:
                taken.append(waiting.pop(0))
        if len(taken) > 1 and taken[-1] == last and last + 1 < review.stop:
            # This mention was cut off from what follows it, so it opens the next passage.
            waiting.insert(0, taken.pop())
        yield Passage(diet, first, last, tuple(taken))


@cache
def _relevance_model() -> WordModel:
    return WordModel.load(RELEVANCE_MODEL)
