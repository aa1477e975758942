"""Gather a corpus's vocabulary for the parser."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from tokenizers import Tokenizer

from db.catalogue import Place
from index.districts import districts_of
from index.gazetteer import Gazetteer
from index.manifest import City
from index.region_build import Gathered
from nlp.diets import DIETS
from nlp.dishes import is_food, listed_dishes
from nlp.onnx_model import TOKENIZER
from nlp.question.sheet import name_key
from nlp.question.vocabulary import Vocabulary
from nlp.resources import settings, word_list
from nlp.words import keywords_of

FEWEST_ORDERS = 3
# Among a word's uses, the share in which it must be ordered to count as a dish on its own.
LEAST_ORDERED_SHARE = 0.01
# "The original" can be ordered, but in a question the word would not mean a dish.
LEAST_WEIGHT_ALONE = 4.0
FEWEST_WORD_USES = 2
FEWEST_IN_A_NEIGHBOURHOOD = 5


def vocabulary_of(
    cities: Mapping[City, Sequence[Place]],
    gathered: Gathered,
    gazetteer: Gazetteer,
    embedding: Path,
) -> Vocabulary:
    named: defaultdict[str, list[str]] = defaultdict(list)
    districts: defaultdict[str, list[str]] = defaultdict(list)
    for city in cities:
        for name in dict.fromkeys(map(name_key, (city.name, *city.spellings))):
            named[name].append(city.key)
        counts = Counter(district for place in cities[city] for district in districts_of(place))
        for district, count in counts.items():
            if count >= FEWEST_IN_A_NEIGHBOURHOOD or any(map(str.isdigit, district)):
                districts[district].append(city.key)
    regions = {city.region: city.position for city in cities if city.position}
    tokens = Tokenizer.from_file(str(embedding / TOKENIZER)).get_vocab()
    return Vocabulary(
        cities=named,
        districts={name: keys for name, keys in districts.items() if name not in named},
        towns=gazetteer.towns_to_recognise(regions.values()),
        states=gazetteer.states,
        cuisines=_cuisines([place for places in cities.values() for place in places]),
        dishes=_dishes(gathered),
        places=sorted(
            (name_key(place.name).removeprefix("the "), place.id, city.key)
            for city, places in cities.items()
            for place in places
        ),
        closed=[p.id for places in cities.values() for p in places if p.is_open is False],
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
            for name in foods["one_name"].get(category) or category.split("/"):
                cuisines.setdefault(" ".join(keywords_of(name)), (name, []))[1].append(category)
    for name, categories in foods["cuisines"].items():
        key = " ".join(keywords_of(name))
        label, own = cuisines.get(key, (name, []))
        cuisines[key] = label, list(dict.fromkeys([*categories, *own]))
    cuisines.pop("", None)
    return cuisines


def _dishes(gathered: Gathered) -> dict[str, str]:
    dishes = {" ".join(terms): name for terms, name in listed_dishes().items()}
    no_start = word_list("filler", "questions") | word_list("no_start_of_a_dish")
    for name, count in gathered.orders.most_common():
        is_ordered = count >= max(FEWEST_ORDERS, LEAST_ORDERED_SHARE * gathered.word_counts[name])
        first, _, rest = name.partition(" ")
        if is_ordered and first not in no_start and (rest or is_food(name, LEAST_WEIGHT_ALONE)):
            dishes.setdefault(" ".join(keywords_of(name)), name)
    return dishes
