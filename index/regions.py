"""Group places into cities, mending misspelt ones, and cities into metro areas."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import OSA
from sklearn.cluster import DBSCAN

from db.catalogue import Place
from index.gazetteer import Gazetteer
from index.geography import EARTH_RADIUS_KM, Position, kilometres
from index.manifest import City
from nlp.question.sheet import name_key
from nlp.question.vocabulary import Town

NEIGHBOURS_KM = 40
FEWEST_PLACES_FOR_COVERAGE = 3
# A name is only taken for a slip beside one that is this many times as common.
SLIP_RATIO = 10
UNKNOWN_CITY = "Unknown city"


@dataclass(slots=True)
class _Group:
    name: str
    state: str
    places: list[Place]
    position: Position | None


def group_places(places: Sequence[Place], gazetteer: Gazetteer) -> dict[City, list[Place]]:
    """Each city with its places, largest first."""
    spelt: defaultdict[tuple[str, str], list[Place]] = defaultdict(list)
    spellings: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    states = {name_key(place.state): place.state.upper() for place in places if place.state}
    states |= {code.lower(): code for code in gazetteer.states.values()} | gazetteer.states
    for place in places:
        city, state = _city_and_state(place, states)
        key = name_key(city), state
        spelt[key].append(place)
        spellings[key][city] += 1
    groups: list[_Group] = []
    for (common, state), members in sorted(spelt.items(), key=lambda item: -len(item[1])):
        name = spellings[common, state].most_common(1)[0][0]
        group = _Group(name, state, members, _position(members, gazetteer.towns_named(name), state))
        meant = next((other for other in groups if _is_meant(other, group, gazetteer)), None)
        if meant:
            meant.places += members
        else:
            groups.append(group)
    fewest = min(FEWEST_PLACES_FOR_COVERAGE, len(groups[0].places))
    return {
        City(
            name=group.name or UNKNOWN_CITY,
            state=group.state,
            region=region,
            places=len(group.places),
            covered=len(group.places) >= fewest,
            position=group.position,
            timezone=gazetteer.timezone_at(group.position) if group.position else None,
            spellings=tuple(sorted({place.city for place in group.places} - {group.name, ""})),
        ): group.places
        for group, region in zip(groups, _regions(groups), strict=True)
    }


def members_by_region(cities: Mapping[City, Sequence[Place]]) -> dict[int, list[tuple[Place, str]]]:
    """Each region's places with their cities' keys, a city at a time."""
    regions: defaultdict[int, list[tuple[Place, str]]] = defaultdict(list)
    for city, places in cities.items():
        regions[city.region] += [(place, city.key) for place in places]
    return regions


def _city_and_state(place: Place, states: Mapping[str, str]) -> tuple[str, str]:
    """Files write Colorado for CO, and "Denver, CO" in the city's own column."""
    state = states.get(name_key(place.state), "")
    city, _, ending = place.city.rpartition(",")
    if city and (named := states.get(name_key(ending))) and state in ("", named):
        return city.strip(), named
    return place.city, state


def _position(places: Sequence[Place], towns: Sequence[Town], state: str) -> Position | None:
    known = [(p.latitude, p.longitude) for p in places if p.latitude and p.longitude]
    if known:
        latitude, longitude = np.median(known, axis=0).tolist()
        return latitude, longitude
    return next(((t.latitude, t.longitude) for t in towns if state in ("", t.state)), None)


def _are_neighbours(one: Position | None, other: Position | None) -> bool:
    return bool(one and other and kilometres(one, other)[0] < NEIGHBOURS_KM)


def _is_meant(larger: _Group, group: _Group, gazetteer: Gazetteer) -> bool:
    """Whether a rare name is a slip for a common one ("Pheonix"), or a part of it."""
    if group.position and larger.position:
        if not _are_neighbours(group.position, larger.position):
            return False
    elif group.state != larger.state:
        return False
    name, common = name_key(group.name), name_key(larger.name)
    if name == common or not name:
        return True
    if len(larger.places) < SLIP_RATIO * len(group.places):
        return False
    if f" {common} " not in f" {name} " and OSA.distance(name, common) > len(common) // 5:
        return False
    # Sun City West is a town of its own.
    return not any(
        _are_neighbours(group.position or larger.position, (town.latitude, town.longitude))
        for town in gazetteer.towns_named(group.name)
    )


def _regions(groups: Sequence[_Group]) -> list[int]:
    """Cities that are linked by a chain of neighbours share a number."""
    positions = [group.position for group in groups if group.position]
    clusters = DBSCAN(NEIGHBOURS_KM / EARTH_RADIUS_KM, min_samples=1, metric="haversine")
    labels = iter(clusters.fit_predict(np.radians(positions)).tolist() if positions else [])
    return [
        next(labels) if group.position else len(groups) + number
        for number, group in enumerate(groups)
    ]
