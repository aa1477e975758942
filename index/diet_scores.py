"""Add up reviews' reports into one place's evidence for each need."""

import datetime as dt
from collections.abc import Iterator, Sequence

from db.catalogue import Place, Row
from index.needs import NEEDS, Bearing, bearing_on
from nlp.diets import DIETS

# Imaginary reviewers for and against, who hold the score near the middle while reports are few.
PRIOR = 1.0
LISTING_WEIGHT = 1.5
PRECAUTION_WEIGHT = 1.5
# A reaction matters more to a diner than a pleasant meal does.
WEIGHTS = {Bearing.GOOD: 1.0, Bearing.BAD: 1.0, Bearing.INCIDENT: 3.0}
HALF_LIFE_DAYS = 3 * 365
# Kitchens change, but an old incident never stops counting.
LEAST_RECENCY = {Bearing.GOOD: 0.2, Bearing.BAD: 0.2, Bearing.INCIDENT: 0.5}


def place_diets(place: Place, reports: Sequence[Row], newest: dt.date | None) -> Iterator[Row]:
    """Rows of PlaceDiet, from the place's rows of ReviewDiet. Age counts back from `newest`."""
    for need in NEEDS:
        voices = _voices(need, reports)
        listed = _is_listed(place, need)
        if not voices and not listed:
            continue
        support, against = PRIOR + LISTING_WEIGHT * listed, PRIOR
        for bearing, report in voices:
            age = (newest - report["date"]).days if newest and report["date"] else 0
            weight = WEIGHTS[bearing] * max(0.5 ** (age / HALF_LIFE_DAYS), LEAST_RECENCY[bearing])
            if bearing is Bearing.GOOD:
                support += weight * (PRECAUTION_WEIGHT if report["precautions"] else 1)
            else:
                against += weight
        good = [report for bearing, report in voices if bearing is Bearing.GOOD]
        yield {
            "place_id": place.id,
            "need": need,
            "good": len(good),
            "bad": len(voices) - len(good),
            "incidents": sum(bearing is Bearing.INCIDENT for bearing, _ in voices),
            "listed": listed,
            "score": support / (support + against),
        }


def _voices(need: str, reports: Sequence[Row]) -> list[tuple[Bearing, Row]]:
    """One report for each reviewer: an incident if they had one, else their latest."""
    borne = [
        (bearing, r)
        for r in reports
        if (bearing := bearing_on(need, r["diet"], r["stance"], r["incident"], r["allergens"]))
    ]
    borne.sort(
        key=lambda item: (item[0] is Bearing.INCIDENT, item[1]["date"] or dt.date.min, item[0])
    )
    return list({report["voice"]: (bearing, report) for bearing, report in borne}.values())


def _is_listed(place: Place, need: str) -> bool:
    diets = (need, *DIETS[need].implied_by) if need in DIETS else ()
    return any(
        DIETS[diet].category in place.categories or place.features.get(diet) for diet in diets
    )
