"""Score the places that a request allows. All terms are in rough standard deviations."""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from scipy.special import logit

from index.keywords import is_among
from index.matching import Matching
from index.needs import related_needs
from index.region import Region, standardised
from nlp.question.request import Request
from nlp.question.sheet import PHRASES
from nlp.words import Floats, Integers, keywords_of

SHORTLIST = 60
SENTENCES_PER_PLACE, SENTENCES_PER_ROOT = 30, 0.4
# The usual spread, among places, of the mean similarity of their best sentences.
SIMILARITY_SPREAD = 0.05
MOST_WORDS_PAIRED, PAIR = 5, 0.5
KEYWORD_PRIOR_SENTENCES = 300

# How much the question's words count: alone, beside a dish or a diet, and when they name a cuisine.
OPEN_ENDED, DISH, CUISINE = 1.0, 0.35, 0.1
QUALITY, POPULARITY = 0.6, 0.25
ASPECT, ASPECT_ALONE = 0.8, 2.0
DIET, DIET_FOR_THE_DISH, RELATED_DIET, INCIDENT = 2.0, 1.2, 0.7, -1.0
# For each need that is confirmed, which orders the places that lack evidence on another.
CONFIRMED = 2.0
# For a strict need, on top of what they add to its score.
PRECAUTIONS = 1.0
DISH_PRAISE, CATEGORY = 0.5, 0.7
# For a limit that the data cannot check, and for each word of the reviews that speaks for it.
UNKNOWN, MENTIONED = -1.5, 0.5
DISTANCE = -2.0
# When the diner is on a budget.
DEARER, VALUE = -0.5, 0.3
# Places off the shortlist keep their order, below all that are on it.
OFF_THE_SHORTLIST = -1000.0


@dataclass(frozen=True, slots=True)
class Ranking:
    """Positions of places, with their scores, in no order."""

    positions: Integers
    scores: Floats
    # For shortlisted places: the similarities and numbers of the sentences closest to the topic.
    closest: dict[int, tuple[Floats, Integers]] = field(default_factory=dict)


def rank(matching: Matching, topic: Floats | None, boost: Floats) -> Ranking:
    """`boost` is added to the merit of each place of the region."""
    region, request = matching.region, matching.request
    positions = np.flatnonzero(matching.allowed)
    scores = (_merit(matching) + boost)[positions]
    if topic is None or not len(positions):
        return Ranking(positions, scores)

    weight = _topic_weight(request)
    relevance = standardised(region.place_vectors[positions] @ topic)
    relevance += standardised(_keyword_rates(region, positions, request.topic))
    scores += weight * relevance

    shortlist = np.lexsort((-scores, matching.tiers[positions]))[:SHORTLIST]
    similarities, numbers = region.vectors.closest(topic, positions[shortlist], SENTENCES_PER_PLACE)
    # A much-reviewed place has a few close sentences by chance, so it must show more of them.
    lengths = np.diff(region.starts)[positions[shortlist]]
    counts = (SENTENCES_PER_ROOT * np.sqrt(lengths)).astype(int).clip(3, SENTENCES_PER_PLACE)
    means = similarities.cumsum(axis=1)[np.arange(len(counts)), counts - 1] / counts
    scores += OFF_THE_SHORTLIST
    scores[shortlist] += weight * means / SIMILARITY_SPREAD - OFF_THE_SHORTLIST
    closest = zip(similarities, numbers, strict=True)
    return Ranking(
        positions, scores, dict(zip(positions[shortlist].tolist(), closest, strict=True))
    )


def _topic_weight(request: Request) -> float:
    if request.cuisines or request.dishes or request.diets:
        # A stray word must not outweigh the food's reputation, or the evidence on a diet.
        return DISH if request.dishes or request.extra else CUISINE
    is_only_a_meal = request.topic in PHRASES["meals"]
    return CUISINE if is_only_a_meal else OPEN_ENDED


def _keyword_rates(region: Region, positions: Integers, topic: str) -> Floats:
    """How much more than usual each place's reviews use the topic's words, singly and in pairs."""
    # A city's places are next to each other, so most of each list need not be read.
    starts = region.starts[positions[0] : positions[-1] + 2]
    lengths = np.diff(starts)
    total = max(1, lengths.sum())
    holding = (region.keywords.holding(term) for term in dict.fromkeys(keywords_of(topic)))
    singles = sorted(
        (held[slice(*held.searchsorted(starts[[0, -1]]))] for held in holding), key=len
    )
    pairs = [few[is_among(few, many)] for few, many in combinations(singles[:MOST_WORDS_PAIRED], 2)]
    rates = np.zeros(len(lengths))
    for weight, lists in ((1, singles), (PAIR, pairs)):
        for sentences in filter(len, lists):
            counts = np.diff(sentences.searchsorted(starts))
            usual = len(sentences) / total
            excess = np.log1p(counts / (usual * (lengths + KEYWORD_PRIOR_SENTENCES) + 1))
            rates += weight * np.log1p(1 / usual) * _bunching(counts, usual * lengths) * excess
    wanted: Floats = rates[positions - positions[0]]
    return wanted


def _bunching(counts: Integers, expected: Floats) -> float:
    """Higher for a word that bunches at some places, as "rooftop" does and "actually" does not."""
    damped = expected + 0.02
    repeats = (counts * (counts - 1.0) / damped).sum() / (expected**2 / damped).sum()
    return float(np.log(1.2 + repeats))


def _merit(matching: Matching) -> Floats:
    """All that does not depend on the topic's words, for every place of the region."""
    region, request = matching.region, matching.request
    merit: Floats = QUALITY * region.quality + POPULARITY * np.log1p(region.reviews)
    for need, support in matching.support.items():
        columns = region.diets.columns(need)
        merit += DIET * np.nan_to_num(logit(columns.score)) + INCIDENT * matching.incidents(need)
        merit += CONFIRMED * support.confirmed
        merit += PRECAUTIONS * np.log1p(columns.careful) * request.is_strict(need)
        merit += DIET_FOR_THE_DISH * np.log1p(support.exact) * bool(request.dishes)
        for related in related_needs(need):
            merit += RELATED_DIET * np.nan_to_num(logit(region.diets.columns(related).score))
    for aspect in request.aspects:
        merit += (
            ASPECT if request.topic or request.diets else ASPECT_ALONE
        ) * region.aspect_standings[aspect]
    if request.dishes:
        liked, disliked = matching.foods.dish_counts
        merit += DISH_PRAISE * np.log((liked + 1) / np.sqrt(disliked + 1))
    for food in request.cuisines + request.dishes:
        merit += CATEGORY * region.in_categories(food.categories[:1])
    for limit in matching.limits:
        if limit.unknown is not None:
            merit += UNKNOWN * limit.unknown
            for term in keywords_of(PHRASES["features"].get(limit.name, {}).get("said", "")):
                mentioned = region.count_by_place(region.keywords.holding(term)) > 0
                merit += MENTIONED * (limit.unknown & mentioned)
    if request.max_price and not request.min_price:
        merit += DEARER * np.nan_to_num(region.prices - 1)
        merit += VALUE * region.aspect_standings["price"]
    if matching.distances is not None:
        merit += DISTANCE * matching.distances / (request.radius_km or 1)
    return merit
