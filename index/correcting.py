"""Apply the corrections that count to what the models have read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from db.catalogue import ReviewText
from db.corrections import Correction
from index.verdicts import Verdict
from nlp.aspects import ASPECTS, ClauseReadings
from nlp.diet_reader import DietReport
from nlp.diets import Stance
from nlp.sentences import SplitTexts


def corrected_diets(
    reports: Sequence[DietReport], reviews: Sequence[ReviewText], corrections: Sequence[Correction]
) -> Iterator[DietReport]:
    by_report = {(c.review_id, c.topic): c for c in corrections}
    for report in reports:
        correction = by_report.get((reviews[report.text].id, report.diet))
        # However many diners agree, an incident stands until the operator has read it.
        if not correction or (report.incident and not correction.accepted):
            yield report
        elif correction.verdict != Verdict.NONE:
            is_good, is_harm = (correction.verdict == v for v in (Verdict.GOOD, Verdict.HARM))
            yield replace(
                report,
                stance=Stance.GOOD if is_good else Stance.BAD,
                score=float(is_good),
                incident=is_harm,
                precautions=report.precautions if is_good else [],
                readings=[
                    replace(
                        reading,
                        good=float(is_good),
                        against=float(not is_good),
                        incident=float(is_harm),
                    )
                    for reading in report.readings
                ],
            )


def correct_aspects(
    clauses: ClauseReadings,
    split: SplitTexts,
    reviews: Sequence[ReviewText],
    corrections: Sequence[Correction],
) -> None:
    texts = {review.id: number for number, review in enumerate(reviews)}
    for correction in corrections:
        if correction.topic not in ASPECTS or correction.review_id not in texts:
            continue
        own = split.sentences_of(texts[correction.review_id])
        rows = np.isin(clauses.sentences, [n for n in own if split.spans[n][0] == correction.start])
        cells = rows, list(ASPECTS).index(correction.topic)
        if correction.verdict == Verdict.NOT_BAD:
            clauses.positive[cells] = clauses.positive[cells].clip(min=0.5)
        else:
            clauses.present[cells] = correction.verdict != Verdict.NONE
            clauses.positive[cells] = correction.verdict == Verdict.GOOD
            clauses.opinion[rows] = 1
