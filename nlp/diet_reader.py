"""Read what a review reports about each diet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from nlp.diet_passages import Passage, find_passages
from nlp.diets import ALLERGY, DIETS, Stance, allergens_stated, precautions_in
from nlp.onnx_model import INT8, OnnxModel
from nlp.resources import WEIGHTS
from nlp.sentences import Span, SplitTexts

STANCE_MODEL = WEIGHTS / "stance"
OUTCOMES = ("none", "good", "bad", "incident")

# A wrong "good" can make someone ill, so it needs more certainty than a warning does.
LEAST_GOOD, LEAST_BAD, LEAST_INCIDENT = 0.6, 0.45, 0.4
CLEAR_ON_ITS_OWN = 0.75
MOST_RUNS_TRIED = 4


@dataclass(frozen=True, slots=True)
class PassageReading:
    passage: Passage
    good: float
    bad: float
    incident: float

    @property
    def against(self) -> float:
        return self.bad + self.incident

    @property
    def score(self) -> float:
        return self.good / (self.good + self.against)

    @property
    def stance(self) -> Stance | None:
        if self.against >= LEAST_BAD or self.incident >= LEAST_INCIDENT:
            return Stance.BAD
        return Stance.GOOD if self.good >= LEAST_GOOD else None


@dataclass(frozen=True, slots=True)
class DietReport:
    """One text's stance towards one diet, with the sentences that it rests on."""

    text: int
    diet: str
    stance: Stance
    score: float
    incident: bool
    allergens: list[str]
    precautions: list[str]
    quote: Span
    readings: list[PassageReading]


def read_diets(split: SplitTexts, stars: Sequence[float | None]) -> list[DietReport]:
    passages = find_passages(split)
    if not passages:
        return []
    inputs = [(split.sentence(p.first, p.last), DIETS[p.diet].claim) for p in passages]
    readings: defaultdict[tuple[int, str], list[PassageReading]] = defaultdict(list)
    for passage, (_, *chances) in zip(passages, _stance_model()(inputs).tolist(), strict=True):
        reading = PassageReading(passage, *chances)
        if reading.stance:
            readings[split.texts_of[passage.first], passage.diet].append(reading)
    return [_report(split, text, diet, found) for (text, diet), found in readings.items()]


def _report(split: SplitTexts, text: int, diet: str, readings: list[PassageReading]) -> DietReport:
    deciding = _deciding(readings)
    stance = deciding.stance or Stance.BAD
    incident = deciding.incident >= LEAST_INCIDENT
    mentions = (split.sentence(n) for reading in readings for n in reading.passage.mentions)
    first, last = _sentences_to_quote(split, deciding)
    return DietReport(
        text=text,
        diet=diet,
        stance=stance,
        score=deciding.score,
        incident=incident,
        allergens=allergens_stated(" ; ".join(mentions)) if diet == ALLERGY else [],
        precautions=_precautions(split, readings) if stance is Stance.GOOD else [],
        quote=(split.spans[first][0], split.spans[last][1]),
        readings=readings,
    )


def _deciding(readings: Sequence[PassageReading]) -> PassageReading:
    """An incident outweighs any praise. Otherwise the clearest passage speaks for the review."""
    worst = max(readings, key=lambda reading: reading.incident)
    if worst.incident >= LEAST_INCIDENT:
        return worst
    return max(readings, key=lambda reading: max(reading.good, reading.against))


def _precautions(split: SplitTexts, readings: Sequence[PassageReading]) -> list[str]:
    good = [reading.passage for reading in readings if reading.stance is Stance.GOOD]
    return precautions_in(". ".join(split.sentence(p.mentions[0], p.last) for p in good))


def _sentences_to_quote(split: SplitTexts, reading: PassageReading) -> tuple[int, int]:
    """The shortest run around a mention that tells the story; the whole passage if none does."""
    passage = reading.passage
    if reading.stance is Stance.GOOD:
        return passage.mentions[0], passage.mentions[-1]
    runs = {
        (first, last)
        for mention in passage.mentions
        for first in range(max(passage.first, mention - 1), mention + 1)
        for last in range(mention, passage.last + 1)
    }
    is_incident = reading.incident >= LEAST_INCIDENT
    by_length = sorted(runs, key=lambda run: (len(split.sentence(*run)), run))
    for run in [run for run in by_length if run != (passage.first, passage.last)][:MOST_RUNS_TRIED]:
        _, _, bad, incident = _stance_model()([(split.sentence(*run), DIETS[passage.diet].claim)])[
            0
        ]
        if (incident if is_incident else bad + incident) >= CLEAR_ON_ITS_OWN:
            return run
    return passage.first, passage.last


@cache
def _stance_model() -> OnnxModel:
    # Unbatched, a review reads the same in the build and in `analyze`.
    return OnnxModel(STANCE_MODEL, INT8, batched=False)
