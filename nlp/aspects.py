"""Read the sub-topics of each clause, and whether it praises or blames them."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit

from nlp.linear import WordModel
from nlp.resources import WEIGHTS, settings, word_list
from nlp.words import Flags, Floats, Integers, Words

ASPECT_MODEL = WEIGHTS / "aspects.npz"
# Heads besides each aspect's "is it spoken of?" and "is that praise?".
MOOD, OPINION = "mood", "opinion"
LEAST_PRESENCE, LEAST_OPINION = 0.5, 0.35
# Counts feed badges, where a doubtful reading is worse than none.
CLEAR_POLARITY = 0.7


@dataclass(frozen=True, slots=True)
class Aspect:
    """data/aspects.toml explains the fields."""

    label: str
    good: str
    bad: str
    wish: str
    asked: str


ASPECTS = {name: Aspect(**fields) for name, fields in settings("aspects").items()}


@dataclass(frozen=True, slots=True)
class ClauseReadings:
    """A row for each clause, and a column for each aspect."""

    sentences: Integers
    present: Flags
    positive: Floats
    opinion: Floats
    # From -1 to 1, whatever the clause is about.
    mood: Floats

    def praise_and_blame(self, certainty: float = CLEAR_POLARITY) -> tuple[Flags, Flags]:
        judged = self.present & (self.opinion >= LEAST_OPINION)[:, None]
        return judged & (self.positive >= certainty), judged & (self.positive < 1 - certainty)

    def sentence_moods(self, count: int) -> Floats:
        clauses = np.bincount(self.sentences, minlength=count).clip(min=1)
        moods: Floats = np.bincount(self.sentences, self.mood, count) / clauses
        return moods

    def verdicts(self) -> dict[str, str]:
        """What all the clauses together say of each aspect that they speak of."""
        praised, blamed = np.any(self.praise_and_blame(), axis=1)
        leans = np.any(self.praise_and_blame(0.5), axis=(0, 1))
        verdicts = {}
        for n, aspect in enumerate(ASPECTS):
            if praised[n] and blamed[n]:
                verdicts[aspect] = "mixed"
            elif leans[n]:
                balance = (self.positive[self.present[:, n], n] - 0.5).sum()
                verdicts[aspect] = "positive" if balance >= 0 else "negative"
            elif self.present[:, n].any():
                verdicts[aspect] = "neutral"
        return verdicts


def clauses_of(sentences: Words) -> tuple[Words, Integers]:
    """The same words cut before each "but" too, and the sentence that each clause is in."""
    # At the end of a sentence, "though" and "yet" start nothing.
    words_left = sentences.offsets[1:][sentences.text_numbers] - np.arange(len(sentences.ids))
    turns = np.flatnonzero(sentences.among(word_list("contrasts")) & (words_left > 2))
    offsets = np.union1d(sentences.offsets, turns).astype(np.int32)
    return Words(sentences.vocabulary, sentences.ids, offsets), sentences.text_numbers[offsets[:-1]]


def read_aspects(sentences: Words, model: WordModel | None = None) -> ClauseReadings:
    model = model or aspect_model()
    clauses, numbers = clauses_of(sentences)
    chances = expit(model.logits(clauses))
    mood, opinion = chances[:, model.columns([MOOD, OPINION])].T
    return ClauseReadings(
        sentences=numbers,
        present=chances[:, model.columns(list(ASPECTS))] >= LEAST_PRESENCE,
        positive=chances[:, model.columns([f"{aspect}+" for aspect in ASPECTS])],
        opinion=opinion,
        mood=(2 * mood - 1) * opinion,
    )


@cache
def aspect_model() -> WordModel:
    return WordModel.load(ASPECT_MODEL)
