"""Read one passage: good, bad or nothing for its diet, and whether it tells of an incident."""

from dataclasses import dataclass
from functools import cache
from itertools import compress

import numpy as np
from scipy.special import expit, logit

from nlp.diet_passages import Passage
from nlp.diets import DIETS, Stance
from nlp.harm import WEIGHTS as HARM_WEIGHTS
from nlp.harm import signs_of_harm
from nlp.onnx_model import INT8, OnnxModel
from nlp.resources import WEIGHTS
from nlp.sentences import SplitTexts
from nlp.words import Floats

STANCE_MODEL = WEIGHTS / "stance"
OUTCOMES = ("none", "good", "bad", "incident")

# A passage in doubt counts for nothing, unless the doubt is over an incident.
LEAST_GOOD, LEAST_BAD, LEAST_INCIDENT = 0.6, 0.6, 0.45
# A passage that is not this clearly harmless is read again in pieces.
CLEARLY_HARMLESS = 0.9
# In log-odds for each star: enough to tip a doubtful passage, and never a clear one or an incident.
STARS_WEIGHT, MIDDLING_STARS = 0.5, 3
MOST_PIECES = 6
CLEAR_ON_ITS_OWN = 0.6
LONGEST_QUOTE = 700

Run = tuple[int, int]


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


def read_passage(split: SplitTexts, passage: Passage, stars: float | None) -> PassageReading:
    def chances_of(runs: list[Run]) -> Floats:
        return _model()([(split.sentence(*run), DIETS[passage.diet].claim) for run in runs])

    runs = [(passage.first, passage.last)]
    chances, signs = chances_of(runs), signs_of_harm(split, passage)
    lean = STARS_WEIGHT * ((stars or MIDDLING_STARS) - MIDDLING_STARS)
    is_doubtful = signs or lean < 0 or chances[0, :2].max() < CLEARLY_HARMLESS
    # The model is surer than it should be, and its slips differ from one piece to the next.
    if is_doubtful and (pieces := _pieces(passage)):
        runs, chances = runs + pieces, np.vstack([chances, chances_of(pieces)])
    # The whole weighs as much as all its pieces, except on an incident, which may lie in any one.
    overall = chances[0] + chances[min(1, len(runs) - 1) :].mean(axis=0)
    overall = overall * np.exp(lean * np.array([0, 1, -1, -1]))
    _, good, bad, incident = overall / overall.sum()
    harm = float(expit(logit(chances[:, -1].mean()) + sum(map(HARM_WEIGHTS.__getitem__, signs))))
    if harm >= LEAST_INCIDENT:
        # The model can tell that a story went wrong without finding where, so all of it is quoted.
        quote = _with_signs(split, runs[0], list(signs.values()))
    else:
        clear = compress(runs, chances[:, 2:].sum(axis=1) >= CLEAR_ON_ITS_OWN)
        quote = min(clear, key=lambda run: len(split.sentence(*run)), default=runs[0])
    return PassageReading(passage, float(good), float(bad + incident), harm, quote)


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
    # Unbatched, a review reads the same in the build and in `analyze`.
    return OnnxModel(STANCE_MODEL, INT8, batched=False)
