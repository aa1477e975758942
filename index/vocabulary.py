"""Gather a corpus's vocabulary for the parser."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from tokenizers import Tokenizer

from db.catalogue import Place
from index.gazetteer import Gazetteer
from index.manifest import City
from index.region_build import Gathered
from nlp.diets import DIETS
from nlp.dishes import listed_dishes
from nlp.onnx_model import TOKENIZER
from nlp.question.sheet import name_key
from nlp.question.vocabulary import Vocabulary
from nlp.resources import settings
from nlp.words import keywords_of

FEWEST_ORDERS = 3
# Among a word's uses, the share in which it must be ordered to count as a dish on its own.
LEAST_ORDERED_SHARE = 0.01
FEWEST_WORD_USES = 2


def vocabulary_of(
    cities: Mapping[City, Sequence[Place]],
    gathered: Gathered,
    gazetteer: Gazetteer,
    embedding: Path,
) -> Vocabulary:
    named: defaultdict[str, list[str]] = defaultdict(list)
    postcodes: defaultdict[str, list[str]] = defaultdict(list)
    for city in cities:
        for name in dict.fromkeys(map(name_key, (city.name, *city.spellings))):
            named[name].append(city.key)
        for postcode in sorted({place.postcode.lower() for place in cities[city]} - {""}):
            # The first half of a British or Canadian postcode names a district.
            for code in {postcode, postcode.split()[0]}:
                if city.key not in postcodes[code]:
                    postcodes[code].append(city.key)
    regions = {city.region: city.position for city in cities if city.position}
    tokens = Tokenizer.from_file(str(embedding / TOKENIZER)).get_vocab()
    return Vocabulary(
        cities=named,
        postcodes=postcodes,
        towns=gazetteer.towns_to_recognise(regions.values()),
        states=gazetteer.states,
        cuisines=_cuisines([place for places in cities.values() for place in places]),
        dishes=_dishes(gathered),
        places=sorted(
            (name_key(place.name).removeprefix("the "), place.id, city.key)
            for city, places in cities.items()
            for place in places
        ),
        word_counts={w: n for w, n in gathered.word_counts.items() if n >= FEWEST_WORD_USES},
        english=f" {' '.join(sorted(token for token in tokens if token.isalpha()))} ",
    )


def _cuisines(places: Sequence[Place]) -> dict[str, tuple[str, list[str]]]:
    foods = settings("foods")
    always_with: dict[str, set[str]] = {}
    for place in places:
        for category in place.categories:
            always_with.setdefault(category, set(foods["other_trades"])).intersection_update(
                place.categories
            )
    no_cuisines = {*foods["generic"], *(diet.category for diet in DIETS.values())}
    cuisines: dict[str, tuple[str, list[str]]] = {}
    for category in sorted(always_with.keys() - no_cuisines):
        if not always_with[category]:
            for name in category.split("/"):
                cuisines.setdefault(" ".join(keywords_of(name)), (name, []))[1].append(category)
    for name, categories in foods["cuisines"].items():
        key = " ".join(keywords_of(name))
        label, own = cuisines.get(key, (name, []))
        cuisines[key] = label, list(dict.fromkeys([*categories, *own]))
    cuisines.pop("", None)
    return cuisines


def _dishes(gathered: Gathered) -> dict[str, str]:
    dishes = {" ".join(terms): name for terms, name in listed_dishes().items()}
    for name, count in gathered.orders.most_common():
        if count >= max(FEWEST_ORDERS, LEAST_ORDERED_SHARE * gathered.word_counts[name]):
            dishes.setdefault(" ".join(keywords_of(name)), name)
    return dishes
