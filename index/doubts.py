"""The readings of a place's reviews that a diner could correct."""

from collections.abc import Iterator

import numpy as np

from index.guide import Guide
from index.picks import quoted
from index.profiles import profile_of
from index.region import Region
from index.results import Quote, Reading, Span
from index.sentence_facts import aspect_bit
from index.verdicts import Verdict
from nlp.aspects import ASPECTS
from nlp.question.request import Request

DOUBTS_A_PLACE = 3
FEWEST_WORDS, MOST_WORDS = 6, 30


def readings_shown(guide: Guide, place_id: int, needs: Request) -> list[Reading]:
    """Those behind the quotes in Details, the reports of harm first."""
    region, position = guide.find(place_id)
    profile = profile_of(guide, place_id, needs, every_diet=True)
    on_diets = [q for e in profile.pick.evidence for q in (e.quote, e.complaint)]
    readings: dict[tuple[int, str], Reading] = {}
    for quote in filter(None, (*profile.pick.warnings, *on_diets)):
        for report in region.diets.of_place(place_id):
            if quote.span and report.review_id == quote.span.review:
                reading = Reading(
                    quote,
                    quote.span,
                    report.diet,
                    Verdict.HARM if report.incident else Verdict(report.stance),
                )
                readings.setdefault((report.review_id, report.diet), reading)
    opinions = ((profile.praise, Verdict.GOOD), (profile.criticism, Verdict.BAD))
    return [
        *readings.values(),
        *(
            r
            for quote, verdict in opinions
            if quote
            for r in _on_aspects(region, position, quote, verdict)
        ),
    ]


def doubtful_quotes(guide: Guide, place_id: int) -> Iterator[Reading]:
    """Sentences read as blame though their mood is kind, which is where the model errs most."""
    region, position = guide.find(place_id)
    facts = region.sentences[slice(*region.starts[position : position + 2])]
    facts = facts[
        (facts["blame"] > 0) & (facts["words"] >= FEWEST_WORDS) & (facts["words"] <= MOST_WORDS)
    ]
    doubtful = facts[np.argsort(-facts["mood"].astype(int), kind="stable")[:DOUBTS_A_PLACE]]
    spans = [Span(int(fact["review"]), int(fact["start"]), int(fact["end"])) for fact in doubtful]
    quotes = quoted(guide, spans)
    for span in filter(quotes.__contains__, spans):
        yield from _on_aspects(region, position, quotes[span], Verdict.BAD)


def _on_aspects(region: Region, position: int, quote: Quote, verdict: Verdict) -> Iterator[Reading]:
    if not (span := quote.span):
        return
    facts = region.sentences[slice(*region.starts[position : position + 2])]
    fact = facts[(facts["review"] == span.review) & (facts["start"] == span.start)][0]
    said = fact["praise" if verdict is Verdict.GOOD else "blame"]
    yield from (Reading(quote, span, name, verdict) for name in ASPECTS if said & aspect_bit(name))
