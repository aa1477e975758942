"""Read what each review, as a whole, reports about each diet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from nlp.diet_passages import find_passages
from nlp.diets import ALLERGY, Stance, allergens_stated, precautions_in
from nlp.sentences import Span, SplitTexts
from nlp.stance import Judge, PassageReading, judge, read_passage


@dataclass(frozen=True, slots=True)
class DietReport:
    """One text's stance towards one diet, with the passages that it rests on."""

    text: int
    diet: str
    stance: Stance
    score: float
    incident: bool
    allergens: list[str]
    precautions: list[str]
    quote: Span
    readings: list[PassageReading]


def read_diets(
    split: SplitTexts, stars: Sequence[float | None], judge: Judge = judge
) -> list[DietReport]:
    readings: defaultdict[tuple[int, str], list[PassageReading]] = defaultdict(list)
    for passage in find_passages(split):
        text = split.texts_of[passage.first]
        reading = read_passage(split, passage, stars[text], judge)
        if reading.stance:
            readings[text, passage.diet].append(reading)
    return [_report(split, text, diet, found) for (text, diet), found in readings.items()]


def _report(split: SplitTexts, text: int, diet: str, readings: list[PassageReading]) -> DietReport:
    deciding = _deciding(readings)
    is_good = deciding.stance is Stance.GOOD
    mentions = (split.sentence(n) for reading in readings for n in reading.passage.mentions)
    first, last = deciding.quote
    return DietReport(
        text=text,
        diet=diet,
        stance=Stance.GOOD if is_good else Stance.BAD,
        score=deciding.score,
        incident=deciding.is_incident,
        allergens=allergens_stated(" ; ".join(mentions)) if diet == ALLERGY else [],
        precautions=_precautions(split, readings) if is_good else [],
        quote=(split.spans[first][0], split.spans[last][1]),
        readings=readings,
    )


def _deciding(readings: Sequence[PassageReading]) -> PassageReading:
    """An incident outweighs any praise. Otherwise the clearest passage speaks for the review."""
    worst = max(readings, key=lambda reading: reading.incident)
    if worst.is_incident:
        return worst
    return max(readings, key=lambda reading: max(reading.good, reading.against))


def _precautions(split: SplitTexts, readings: Sequence[PassageReading]) -> list[str]:
    good = [reading.passage for reading in readings if reading.stance is Stance.GOOD]
    return precautions_in(". ".join(split.sentence(p.mentions[0], p.last) for p in good))
