"""Gather the evidence and quotes with which a place is offered."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

import numpy as np

from db.scores import ReviewDiet
from index import quoting
from index.guide import Guide
from index.matching import Matching
from index.needs import Bearing, related_needs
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
    place = region.places[position]
    needs = matching.needs if needs is None else needs
    unproven = [need for need in needs if not region.diets.columns(need).good[position]]
    related = dict.fromkeys(
        other
        for need in unproven
        for other in related_needs(need)
        if other not in needs and region.diets.columns(other).good[position]
    )
    reports = {need: region.diets.reports(place.id, need) for need in [*needs, *related]}
    praise = {
        need: quoting.on_need(
            matching, position, need, {r.review_id for r in found[Bearing.GOOD] if r.precautions}
        )
        for need, found in reports.items()
    }
    complaints = {
        need: next(iter(_spans(found[Bearing.BAD])), None) for need, found in reports.items()
    }
    # Each need's first incident comes before any need's second, since a card has room for few.
    by_need = [_spans(reports[need][Bearing.INCIDENT], need) for need in needs]
    in_turn = filter(None, chain.from_iterable(zip_longest(*by_need)))
    incidents: dict[int, Span] = {}
    for span in in_turn:
        incidents.setdefault(span.review, span)
    topic = quoting.on_topic(matching, position, closest)
    quotes = quoted(
        matching.guide, [topic, *praise.values(), *complaints.values(), *incidents.values()]
    )

    def evidence_on(need: str) -> Evidence:
        columns, good = region.diets.columns(need), reports[need][Bearing.GOOD]
        support, score = matching.support.get(need), float(columns.score[position])
        precautions = Counter(label for report in good for label in report.precautions)
        diners = matching.diners.columns(need)
        by_diners = (diners.quotes.get((position, b), []) for b in (Bearing.GOOD, Bearing.BAD))
        return Evidence(
            need=need,
            good=int(columns.good[position]),
            bad=int(columns.bad[position]),
            incidents=int(columns.incidents[position]),
            listed=bool(columns.listed[position]),
            score=None if np.isnan(score) else score,
            confirmed=bool(support and support.confirmed[position] and not request.other_allergens),
            off_the_subject=bool(support and good and not support.confirmed[position]),
            precautions=tuple(label for label, _ in precautions.most_common()),
            latest=max(filter(None, (report.date for report in good)), default=None),
            quote=quotes.get(praise[need]),
            complaint=quotes.get(complaints[need]),
            diners_good=int(diners.good[position]),
            diners_bad=int(diners.bad[position]),
            diners_incidents=int(diners.incidents[position]),
            diner_quote=next(chain(*by_diners), None),
        )

    evidence = tuple(map(evidence_on, needs))
    said = {term for item in evidence if item.quote for term in keywords_of(item.quote.text)}
    says_it_all = bool(said) and all(said.issuperset(dish.terms) for dish in request.dishes)
    return Pick(
        place=place,
        city=matching.guide.cities[region.summaries[position].city].name,
        stars=None if np.isnan(region.stars[position]) else float(region.stars[position]),
        reviews=int(region.reviews[position]),
        aspects=region.aspects_of(position),
        evidence=evidence,
        related=tuple(map(evidence_on, related)),
        quote=None if says_it_all and not request.aspects else quotes.get(topic),
        warnings=(
            *(quotes[span] for span in incidents.values() if span in quotes),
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


def _diners_warnings(matching: Matching, position: int, needs: Sequence[str]) -> Iterable[Quote]:
    by_need = (matching.diners.columns(need).quotes for need in needs)
    found = (quote for quotes in by_need for quote in quotes.get((position, Bearing.INCIDENT), ()))
    return {quote.review_id: quote for quote in found}.values()


def _spans(reports: Iterable[ReviewDiet], need: str = "") -> list[Span]:
    """Those on the diner's own diet or allergen first, then the newest, then the worst."""

    def urgency(report: ReviewDiet) -> tuple[bool, dt.date, float]:
        return need in (report.diet, *report.allergens), report.date or dt.date.min, -report.score

    return [Span(r.review_id, r.start, r.end) for r in sorted(reports, key=urgency, reverse=True)]
