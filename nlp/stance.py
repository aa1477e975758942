"""Read one passage: good, bad or nothing for its diet, and whether it tells of an incident."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from scipy.special import expit, logit

from nlp.diet_passages import Passage
from nlp.diets import DIETS, Stance, is_denied
from nlp.harm import alarm_of, signs_of_harm
from nlp.onnx_model import INT8, OnnxModel
from nlp.resources import WEIGHTS
from nlp.sentences import SplitTexts
from nlp.words import Floats

STANCE_MODEL = WEIGHTS / "stance"
OUTCOMES = ("none", "good", "bad", "incident")

# A passage in doubt counts for nothing, unless the doubt is over an incident.
LEAST_GOOD, LEAST_BAD, LEAST_INCIDENT = 0.6, 0.6, 0.5
# A passage that is not this clearly harmless is read again in pieces.
CLEARLY_HARMLESS = 0.9
# In log-odds for each star: enough to tip a doubtful passage, and never a clear one.
STARS_WEIGHT, MIDDLING_STARS = 0.5, 3
MOST_PIECES = 6
CLEAR_ON_ITS_OWN = 0.6
LONGEST_QUOTE = 700

Run = tuple[int, int]
Judge = Callable[[str, str], Floats]


@dataclass(frozen=True, slots=True)
class PassageReading:
    passage: Passage
    good: float
    against: float
    incident: float
    # The first and last sentences to quote.
    quote: Run

    @property
    def is_incident(self) -> bool:
        return self.incident >= LEAST_INCIDENT

    @property
    def score(self) -> float:
        """From 0 to 1. An incident is 0, whatever praise stands beside it."""
        return 0.0 if self.is_incident else self.good / (self.good + self.against)

    @property
    def stance(self) -> Stance | None:
        if self.against >= LEAST_BAD or self.is_incident:
            return Stance.BAD
        return Stance.GOOD if self.good >= LEAST_GOOD else None

    @property
    def verdict(self) -> tuple[Stance | None, bool]:
        return self.stance, self.is_incident


def judge(text: str, claim: str) -> Floats:
    """The model's chance of each of OUTCOMES."""
    chances: Floats = _model()([(text, claim)])[0]
    return chances


def read_passage(
    split: SplitTexts, passage: Passage, stars: float | None, judge: Judge = judge
) -> PassageReading:
    def chances_of(run: Run) -> Floats:
        return judge(split.sentence(*run), DIETS[passage.diet].claim)

    def length(run: Run) -> int:
        return len(split.sentence(*run))

    signs = signs_of_harm(split, passage)
    whole = (passage.first, passage.last)
    lean = STARS_WEIGHT * ((stars or MIDDLING_STARS) - MIDDLING_STARS)
    weigh = partial(_weighed, passage, lean, alarm_of(split, passage, signs))
    read = {whole: chances_of(whole)}
    reading = weigh([read[whole]])
    # The model is surer than it should be, and its slips differ from one piece to the next.
    is_doubtful = signs or lean < 0 or read[whole][:2].max() < CLEARLY_HARMLESS
    unread = sorted(_pieces(passage), key=length, reverse=True) if is_doubtful else []
    while unread:
        piece = unread.pop()
        read[piece] = chances_of(piece)
        so_far = list(read.values())
        reading = weigh(so_far + [np.mean(so_far[1:], axis=0)] * len(unread))
        # The rest can be left if the verdict would stand, whatever they said.
        extremes = (weigh(so_far + [sure] * len(unread)) for sure in np.eye(len(OUTCOMES)))
        if all(extreme.verdict == reading.verdict for extreme in extremes):
            break
    if reading.is_incident:
        # The model can tell that a story went wrong without finding where, so all of it is quoted.
        return replace(reading, quote=_with_signs(split, whole, list(signs.values())))
    # The model hears the warmth in "not kosher, but so good", and not the fact.
    if denials := [n for n in passage.mentions if is_denied(passage.diet, split.sentence(n))]:
        return replace(reading, good=0.0, against=1.0, quote=(denials[0], denials[0]))
    if reading.stance is Stance.BAD:
        clear = (run for run, chances in read.items() if chances[2:].sum() >= CLEAR_ON_ITS_OWN)
        return replace(reading, quote=min(clear, key=length, default=whole))
    return reading


def _weighed(passage: Passage, lean: float, alarm: float, chances: list[Floats]) -> PassageReading:
    """From the chances of the whole and then of any pieces. `lean` and `alarm` are in log-odds."""
    # The whole weighs as much as all its pieces, except on an incident, which may lie in any one.
    overall = chances[0] + np.mean(chances[1:] or chances, axis=0)
    overall = overall * np.exp(lean * np.array([0, 1, -1, -1]))
    _, good, bad, incident = (overall / overall.sum()).tolist()
    # Few stars make harm likelier, but many never explain it away.
    harm = float(expit(logit(np.mean(chances, axis=0)[-1]) + alarm - min(lean, 0)))
    return PassageReading(passage, good, bad + incident, harm, (passage.first, passage.last))


def _pieces(passage: Passage) -> list[Run]:
    """Short runs of sentences around each mention."""
    runs = {
        (first, last)
        for mention in passage.mentions
        for first in range(max(passage.first, mention - 1), mention + 1)
        for last in range(mention, min(passage.last, mention + 2) + 1)
    }
    ordered = sorted(runs - {(passage.first, passage.last)})
    return ordered[:: -(-len(ordered) // MOST_PIECES) or 1]


def _with_signs(split: SplitTexts, quote: Run, signs: list[int]) -> Run:
    """A warning has to show the harm, even at the cost of the mention."""
    widened = min([quote[0], *signs]), max([quote[1], *signs])
    fits = len(split.sentence(*widened)) <= LONGEST_QUOTE
    return widened if fits or widened == quote else (signs[0], signs[0])


@cache
def _model() -> OnnxModel:
    return OnnxModel(STANCE_MODEL, INT8)
