"""Small phrases that several replies share."""

import datetime as dt
from collections.abc import Iterable

from index.needs import need_label
from nlp.aspects import ASPECTS
from nlp.question.limits import WEEKDAYS
from nlp.question.locations import KM_PER_MILE
from nlp.question.request import DAY, Request, When
from nlp.question.sheet import PHRASES
from nlp.question.vocabulary import state_of

CHECK_WITH_STAFF = "These are reviewers' reports, so check with the staff."
MOST_CITIES_NAMED = 3


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], joiner: str = "and") -> str:
    *others, last = list(items) or [""]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def distance(kilometres: float) -> str:
    places = 1 if kilometres < 10 else 0
    return f"{kilometres / KM_PER_MILE:,.{places}f} mi ({kilometres:,.{places}f} km)"


def clock(minute: int) -> str:
    hour, minutes = divmod(minute % DAY, 60)
    return f"{hour % 12 or 12}{f':{minutes:02}' if minutes else ''}{'am' if hour < 12 else 'pm'}"


def age_of_data(newest: dt.date | None) -> str:
    if newest is None:
        return "The data has no dates, so hours and menus may have changed."
    return f"The newest review is from {newest:%B %Y}; hours and menus may have changed since."


def diet_labels(request: Request, with_strictness: bool = False) -> list[str]:
    return [
        need_label(need) + (" (strict)" if with_strictness and need in request.strict else "")
        for need in request.named_needs
    ]


def diet_small_print(request: Request) -> str:
    unread = listed(request.other_allergens, "or")
    caveat = f"I can't check reviews for {unread}, so nothing is confirmed. " if unread else ""
    return caveat + CHECK_WITH_STAFF if request.diets else ""


def where(request: Request) -> str:
    if request.radius_km:
        return f"within {distance(request.radius_km)} of you"
    if request.district:
        is_postcode = any(map(str.isdigit, request.district))
        return f"in {request.district.upper() if is_postcode else request.district.title()}"
    if len(request.cities) > MOST_CITIES_NAMED:
        states = dict.fromkeys(map(state_of, request.cities))
        return f"in {len(request.cities)} cities of {listed(states)}"
    return f"in {listed(request.cities, 'or')}" if request.cities else ""


def limit_labels(request: Request) -> dict[str, str]:
    """Each part of a request in words, under the name of the limit that it sets."""
    labels = {
        "diets": listed(diet_labels(request, with_strictness=True)),
        "cuisines": listed((food.label for food in request.cuisines), "or"),
        "dishes": listed((food.label for food in request.dishes), "or"),
        "topic": f"“{request.extra}”" if request.extra else "",
        "excluded": ", ".join(f"not {food.label}" for food in request.excluded),
        "no_chains": "no chains" if request.no_chains else "",
        "price": _price_range(request.min_price, request.max_price),
        "min_stars": f"{request.min_stars:g}+ stars" if request.min_stars else "",
        "aspects": ", ".join(ASPECTS[aspect].wish for aspect in request.aspects),
        **{name: PHRASES["features"][name]["label"] for name in request.features},
        "when": _time(request.when) if request.when else "",
    }
    return {name: label for name, label in labels.items() if label}


def understood(request: Request, model: str = "") -> str:
    """`model` is the name of the place that the others should be like."""
    parts = list(dict.fromkeys(limit_labels(request).values()))
    if model:
        opening = f"like {model}"
    elif request.for_me:
        opening = "for your taste"
    else:
        opening = "" if parts else "places to eat"
    return sentence_case(" · ".join(filter(None, [opening, *parts, where(request)])))


def _price_range(least: int | None, most: int | None) -> str:
    if not least and not most:
        return ""
    low, high = "$" * (least or 1), "$" * (most or 4)
    return low if low == high else f"{low} to {high}"


def _time(when: When) -> str:
    if when.meal:
        return when.meal
    if isinstance(when.minute, str):
        return "open now"
    day = WEEKDAYS[when.day] if isinstance(when.day, int) else when.day
    return " ".join(
        filter(None, ["open", day, None if when.minute is None else f"at {clock(when.minute)}"])
    )
