"""Read where a diner wants to eat, and tell cities from the words and dishes that share a name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from nlp.question.foods import food_at
from nlp.question.sheet import CROSSED_OUT, NUMBERS, PHRASES, Sheet
from nlp.question.vocabulary import Town, Vocabulary, state_of
from nlp.resources import word_list
from nlp.words import keyword

LONGEST_NAME = 4
SIZEABLE, LARGE = 50_000, 500_000
KM_PER_MILE = 1.609344
DEFAULT_RADIUS_KM, WALK_KM = 5.0, 1.5

_PART = r"(?: (?:the|downtown|central|uptown|midtown|north|south|east|west|old town|greater))*"
_TOWARDS = r"(?:closer?|going|trip|heading|get|driving|flying) to"
_IN = rf"(?:in|near|around|visiting|within|outside(?: of)?|{_TOWARDS}){_PART}"
_LIVES_IN = r"(?:live|lives|living|based|work|working) in"
_CAME_FROM = (
    r"from|left|leaving|(?:like|back|had|grew up|lived|born|was|were|used to live) in|than|miss"
)
_AMOUNT = rf"\d+(?:\.\d+)?|{'|'.join(NUMBERS)}"
_POSTCODE = r"\d{5}|[a-z]{1,2}\d[a-z\d]?(?: \d[a-z]{2})?"


class Role(IntEnum):
    """Only the mentions with the strongest role in a question count."""

    ORIGIN = 0
    STYLE = 1
    HOME = 2
    WANTED = 3


@dataclass(frozen=True, slots=True)
class _Mention:
    start: int
    end: int
    role: Role
    cities: list[str]
    town: Town | None


@dataclass(slots=True)
class Locations:
    # For each name, the cities that it may mean.
    cities: list[list[str]] = field(default_factory=list)
    not_cities: list[str] = field(default_factory=list)
    # Places outside the data, with the town where one is known.
    missing: list[tuple[str, Town | None]] = field(default_factory=list)
    district: str | None = None
    radius_km: float | None = None


def read_locations(sheet: Sheet, vocabulary: Vocabulary) -> Locations:
    found = Locations(radius_km=_radius(sheet), district=_read_district(sheet, vocabulary))
    mentions = []
    for mention in _mentions(sheet, vocabulary):
        if sheet.is_negated(mention.start, mention.end):
            found.not_cities += mention.cities
        else:
            mentions.append(mention)
    strongest = max((mention.role for mention in mentions), default=Role.WANTED)
    for mention in mentions:
        if mention.role is not Role.STYLE or mention.role is strongest:
            sheet.cross_out(mention.start, mention.end)
        if mention.role is strongest and mention.cities:
            found.cities.append(mention.cities)
        elif mention.role is strongest and mention.town and strongest is not Role.ORIGIN:
            found.missing.append((mention.town.name, mention.town))
    _read_states(sheet, vocabulary, found)
    for match in sheet.find(_POSTCODE):
        if match[0].isdigit() or sheet.follows(match.start(), _IN):
            sheet.cross_out(*match.span())
            found.missing.append((match[0].upper(), None))
    if found.district and not found.cities and not found.missing:
        cities = vocabulary.districts[found.district]
        # A postcode may straddle cities, where neighbourhoods of one name are different places.
        is_postcode = re.fullmatch(_POSTCODE, found.district)
        found.cities = [[city] for city in cities] if is_postcode else [cities]
    return found


def _radius(sheet: Sheet) -> float | None:
    distance = rf"(?:within |in |under |less than )?(?:a )?({_AMOUNT}) ?(miles?|mi|km|kilomet\w+)"
    radius = None
    if sheet.took(PHRASES["nearby"]):
        radius = DEFAULT_RADIUS_KM
    if sheet.took("walking distance|walkable"):
        radius = WALK_KM
    for match in sheet.take(rf"{distance}(?: radius)?"):
        amount = NUMBERS.get(match[1]) or float(match[1])
        radius = amount * (KM_PER_MILE if match[2].startswith("m") else 1)
    return radius


def _mentions(sheet: Sheet, vocabulary: Vocabulary) -> Iterator[_Mention]:
    read_to = 0
    for start, end in sheet.phrases(LONGEST_NAME):
        written = sheet.text[start:end]
        spellings = (written, written.replace(" ", ""))
        held = (spelling for spelling in spellings if spelling in vocabulary.cities)
        name = next(held, PHRASES["nicknames"].get(written, written))
        cities = vocabulary.cities.get(name, [])
        towns = vocabulary.towns_named(name)
        is_a_state = name in vocabulary.states and not (
            cities or (towns and towns[0].population >= LARGE)
        )
        if start < read_to or is_a_state or not (cities or towns):
            continue
        state, state_end = _state_after(sheet, end, vocabulary, cities, towns)
        if state:
            cities = [city for city in cities if city.endswith(f", {state}")]
            towns = [town for town in towns if town.state == state]
        elif not (
            _is_city(sheet, start, end, vocabulary)
            if cities
            else _is_town(sheet, start, end, vocabulary, towns[0])
        ):
            continue
        read_to = state_end
        role = _role(sheet, start, state_end, vocabulary)
        if role is not None:
            yield _Mention(start, state_end, role, cities, towns[0] if towns else None)


def _state_after(
    sheet: Sheet, end: int, vocabulary: Vocabulary, cities: list[str], towns: list[Town]
) -> tuple[str | None, int]:
    possible = {town.state for town in towns} | {state_of(city) for city in cities}
    for length in (2, 1):
        match = sheet.precedes(end, rf"(?:, )?(\w+(?: \w+){{{length - 1}}})")
        if match:
            state = vocabulary.states.get(match[1], match[1].upper())
            # "Portland or Salem" is not in Oregon.
            is_word = not keyword(match[1]) and not _ends_clause(sheet, match.end())
            if state in possible and not is_word:
                return state, match.end()
    return None, end


def _role(sheet: Sheet, start: int, end: int, vocabulary: Vocabulary) -> Role | None:
    if sheet.follows(start, _LIVES_IN):
        return Role.HOME
    if sheet.follows(start, _CAME_FROM):
        return Role.ORIGIN
    if sheet.follows(start, _IN):
        return Role.WANTED
    if sheet.precedes(end, "style") or food_at(sheet, start, vocabulary) > end:
        return None
    return Role.STYLE if food_at(sheet, end + 1, vocabulary) else Role.WANTED


def _is_city(sheet: Sheet, start: int, end: int, vocabulary: Vocabulary) -> bool:
    """Whether a name in the data, such as Surprise, is meant as one."""
    if sheet.text[start:end] not in _everyday() or sheet.follows(start, _IN):
        return True
    if sheet.follows(start, "a|an|the|to|as|for|of|big|nice|little|some|something|somewhere|and"):
        return False
    return (
        _ends_clause(sheet, end)
        or sheet.unread[end + 1] == CROSSED_OUT
        or bool(sheet.precedes(end, "or|instead|please") or food_at(sheet, end + 1, vocabulary))
    )


def _is_town(sheet: Sheet, start: int, end: int, vocabulary: Vocabulary, town: Town) -> bool:
    """Most words are a town somewhere, so the more ordinary the word, the more it takes."""
    name = sheet.text[start:end]
    words = name.split()
    if food_at(sheet, start, vocabulary) >= end or _is_district(sheet, end, vocabulary):
        return False
    if any(not keyword(word) or word in word_list("filler", "questions") for word in words[:1]):
        return False
    is_sizeable = town.population >= SIZEABLE
    is_placed = sheet.follows(start, _IN)
    if (len(name) <= 3 and name not in PHRASES["nicknames"]) or name == "la":
        return is_placed and _ends_clause(sheet, end)
    if _everyday().issuperset(words):
        if len(words) > 1 and is_sizeable:
            return True
        is_bare = not sheet.follows(start, "the")
        return (
            is_placed and is_bare and _ends_clause(sheet, end) and (is_sizeable or len(words) > 1)
        )
    if is_placed:
        return is_sizeable or not sheet.follows(start, "the")
    if sheet.follows(start, "with|for|and|my|a|an|the|named|called|at"):
        return False
    is_a_word = name in word_list("rare", "ordinary_words") or vocabulary.is_english(name)
    return is_sizeable or not is_a_word


def _is_district(sheet: Sheet, end: int, vocabulary: Vocabulary) -> bool:
    following = sheet.precedes(end, r"\w+")
    return bool(following and following[0] in vocabulary.cities and following[0] not in _everyday())


def _read_states(sheet: Sheet, vocabulary: Vocabulary, found: Locations) -> None:
    """A state on its own means all of its cities."""
    held = dict.fromkeys(city for cities in vocabulary.cities.values() for city in cities)
    codes = {state_of(city).lower() for city in held if ", " in city}
    states = vocabulary.states | {code: code.upper() for code in codes if keyword(code)}
    for start, end in sheet.phrases(2):
        name = sheet.text[start:end]
        cities = (
            [city for city in held if city.endswith(f", {states[name]}")] if name in states else []
        )
        is_placed = (
            name in states and sheet.follows(start, _IN) and not sheet.follows(start, _CAME_FROM)
        )
        if (cities and food_at(sheet, start, vocabulary) <= end) or is_placed:
            sheet.cross_out(start, end)
            if not found.cities and not found.missing:
                found.cities += [[city] for city in cities]
                found.missing += [] if cities else [(name.title(), None)]


def _read_district(sheet: Sheet, vocabulary: Vocabulary) -> str | None:
    for start, end in sheet.phrases(LONGEST_NAME):
        name = sheet.text[start:end]
        is_meant = name not in _everyday() or sheet.follows(start, f"{_IN}|on(?: the)?")
        if name in vocabulary.districts and is_meant and not sheet.is_negated(start, end):
            # Of a full postcode that holds no place, the first half will do.
            rest = sheet.precedes(end, r"\d[a-z]{2}")
            sheet.cross_out(start, rest.end() if rest else end)
            return name
    return None


def _ends_clause(sheet: Sheet, end: int) -> bool:
    return end == len(sheet.text) or bool(sheet.precedes(end, ",|tonight|today|please"))


def _everyday() -> frozenset[str]:
    return word_list("everyday", "ordinary_words")
