"""Gather the evidence and quotes with which a place is offered."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np

from db.scores import ReviewDiet
from index import quoting
from index.guide import Guide
from index.matching import Matching
from index.needs import Bearing, related_needs
from index.region import Region
from index.results import Evidence, Pick, Quote, Span
from nlp.words import Floats, Integers, keywords_of


def quoted(guide: Guide, spans: Iterable[Span | None]) -> dict[Span | None, Quote]:
    wanted = set(filter(None, spans))
    reviews = guide.corpus.catalogue.quoted({span.review for span in wanted}) if wanted else {}
    return {
        span: Quote(review.source_id, review.text[span.start : span.end].strip(), review.date, span)
        for span in wanted
        if (review := reviews.get(span.review))
    }


def pick_at(
    matching: Matching,
    position: int,
    closest: tuple[Floats, Integers] | None = None,
    needs: Sequence[str] | None = None,
) -> Pick:
    """With evidence on `needs`, which are the request's unless given."""
    region, request = matching.region, matching.request
    needs = matching.needs if needs is None else needs
    related = _related(region, position, needs)
    found = {need: _NeedSpans.of(matching, position, need) for need in [*needs, *related]}
    incidents = _in_turn([found[need].incidents for need in needs])
    topic = quoting.on_topic(matching, position, closest)
    opinions = (span for spans in found.values() for span in (spans.praise, spans.complaint))
    quotes = quoted(matching.guide, [topic, *opinions, *incidents])
    evidence = {need: _evidence(matching, position, need, found[need], quotes) for need in found}
    own = tuple(evidence[need] for need in needs)
    said = {term for item in own if item.quote for term in keywords_of(item.quote.text)}
    says_it_all = bool(said) and all(said.issuperset(dish.terms) for dish in request.dishes)
    return Pick(
        place=region.places[position],
        city=matching.guide.cities[region.summaries[position].city].name,
        stars=None if np.isnan(region.stars[position]) else float(region.stars[position]),
        reviews=int(region.reviews[position]),
        aspects=region.aspects_of(position),
        evidence=own,
        related=tuple(evidence[need] for need in related),
        quote=None if says_it_all and not request.aspects else quotes.get(topic),
        warnings=(
            *(quotes[span] for span in incidents if span in quotes),
            *_diners_warnings(matching, position, needs),
        ),
        unknown=tuple(
            limit.name
            for limit in matching.limits
            if limit.unknown is not None and limit.unknown[position]
        ),
        held_back=bool(matching.harmed[position]),
        distance_km=None if matching.distances is None else float(matching.distances[position]),
    )


@dataclass(frozen=True, slots=True)
class _NeedSpans:
    """One place's good reports on one need, and what to quote of all its reports."""

    good: list[ReviewDiet]
    praise: Span | None
    complaint: Span | None
    incidents: list[Span]

    @classmethod
    def of(cls, matching: Matching, position: int, need: str) -> "_NeedSpans":
        reports = matching.region.diets.reports(matching.region.places[position].id, need)
        careful = {report.review_id for report in reports[Bearing.GOOD] if report.precautions}
        return cls(
            good=reports[Bearing.GOOD],
            praise=quoting.on_need(matching, position, need, careful),
            complaint=next(iter(_spans(reports[Bearing.BAD])), None),
            incidents=_spans(reports[Bearing.INCIDENT], need),
        )


def _related(region: Region, position: int, needs: Sequence[str]) -> list[str]:
    """The needs with good reports that are nearest to those without."""

    def is_proven(need: str) -> bool:
        return bool(region.diets.columns(need).good[position])

    nearest = (other for need in needs if not is_proven(need) for other in related_needs(need))
    return [other for other in dict.fromkeys(nearest) if other not in needs and is_proven(other)]


def _in_turn(incidents_by_need: Sequence[list[Span]]) -> list[Span]:
    """Each review once. A card has room for few, so every need's first comes before any second."""
    by_review: dict[int, Span] = {}
    for span in filter(None, chain.from_iterable(zip_longest(*incidents_by_need))):
        by_review.setdefault(span.review, span)
    return list(by_review.values())


def _evidence(
    matching: Matching,
    position: int,
    need: str,
    spans: _NeedSpans,
    quotes: dict[Span | None, Quote],
) -> Evidence:
    columns, diners = matching.region.diets.columns(need), matching.diners.columns(need)
    support = matching.support.get(need)
    is_supported = bool(support and support.confirmed[position])
    # Until the next build, the scores still count reviews that an import has withdrawn.
    is_unquotable = bool(
        spans.praise and spans.praise not in quotes and not columns.listed[position]
    )
    score = float(columns.score[position])
    precautions = Counter(label for report in spans.good for label in report.precautions)
    by_diners = (diners.quotes.get((position, b), []) for b in (Bearing.GOOD, Bearing.BAD))
    return Evidence(
        need=need,
        good=int(columns.good[position]),
        bad=int(columns.bad[position]),
        incidents=int(columns.incidents[position]),
        listed=bool(columns.listed[position]),
        score=None if np.isnan(score) else score,
        confirmed=is_supported and not (is_unquotable or matching.request.other_allergens),
        off_the_subject=bool(support and spans.good and not is_supported),
        precautions=tuple(label for label, _ in precautions.most_common()),
        latest=max(filter(None, (report.date for report in spans.good)), default=None),
        quote=quotes.get(spans.praise),
        complaint=quotes.get(spans.complaint),
        diners_good=int(diners.good[position]),
        diners_bad=int(diners.bad[position]),
        diners_incidents=int(diners.incidents[position]),
        diner_quote=next(chain(*by_diners), None),
    )


def _diners_warnings(matching: Matching, position: int, needs: Sequence[str]) -> Iterable[Quote]:
    by_need = (matching.diners.columns(need).quotes for need in needs)
    found = (quote for quotes in by_need for quote in quotes.get((position, Bearing.INCIDENT), ()))
    return {quote.review_id: quote for quote in found}.values()


def _spans(reports: Iterable[ReviewDiet], need: str = "") -> list[Span]:
    """Those on the diner's own diet or allergen first, then the newest, then the worst."""

    def urgency(report: ReviewDiet) -> tuple[bool, dt.date, float]:
        return need in (report.diet, *report.allergens), report.date or dt.date.min, -report.score

    return [Span(r.review_id, r.start, r.end) for r in sorted(reports, key=urgency, reverse=True)]
