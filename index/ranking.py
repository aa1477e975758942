"""Score the places that a request allows. All terms are in rough standard deviations."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import logit

from index.matching import Matching
from index.needs import related_needs
from index.region import Region, standardised
from nlp.question.request import Request
from nlp.question.sheet import PHRASES
from nlp.words import Floats, Integers, keywords_of

SHORTLIST = 60
SENTENCES_PER_PLACE = 10
# The usual spread, among places, of the mean similarity of their best sentences.
SIMILARITY_SPREAD = 0.06
FEEDBACK_PLACES = 10
KEYWORD_PRIOR_SENTENCES = 300

# How much the words of the question count, by what they describe.
OPEN_ENDED, DISH, CUISINE = 1.0, 0.35, 0.1
QUALITY, POPULARITY, FEEDBACK = 0.7, 0.25, 0.7
ASPECT, ASPECT_ALONE = 0.8, 2.0
DIET, DIET_FOR_THE_DISH, RELATED_DIET, INCIDENT = 2.0, 1.2, 0.7, -1.0
DISH_PRAISE, CATEGORY, UNKNOWN, MENTIONED, DISTANCE, DEARER = 0.5, 0.7, -1.5, 1.0, -2.0, -0.5
# Places off the shortlist keep their order, below all that are on it.
OFF_THE_SHORTLIST = -1000.0


@dataclass(frozen=True, slots=True)
class Ranking:
    """Positions of places, with their scores, in no order."""

    positions: Integers
    scores: Floats
    # For shortlisted places: the similarities and numbers of the sentences closest to the topic.
    closest: dict[int, tuple[Floats, Integers]] = field(default_factory=dict)


def rank(matching: Matching, topic: Floats | None) -> Ranking:
    region, request = matching.region, matching.request
    positions = np.flatnonzero(matching.allowed())
    scores = _merit(matching)[positions]
    if topic is None or not len(positions):
        return Ranking(positions, scores)

    weight = _topic_weight(request)
    vectors = region.place_vectors[positions]
    relevance = standardised(vectors @ topic)
    relevance += standardised(_keyword_rates(region, request.topic)[positions])
    # The best places so far say what else the right kind of place has in common.
    best = np.argsort(-relevance)[:FEEDBACK_PLACES]
    if len(positions) > 3 * FEEDBACK_PLACES:
        relevance += FEEDBACK * standardised(vectors @ vectors[best].mean(axis=0))
    scores += weight * relevance

    shortlist = np.lexsort((-scores, ~matching.confirmed[positions]))[:SHORTLIST]
    similarities, numbers = region.vectors.closest(topic, positions[shortlist], SENTENCES_PER_PLACE)
    scores += OFF_THE_SHORTLIST
    scores[shortlist] += weight * similarities.mean(axis=1) / SIMILARITY_SPREAD - OFF_THE_SHORTLIST
    closest = zip(
        positions[shortlist].tolist(), zip(similarities, numbers, strict=True), strict=True
    )
    return Ranking(positions, scores, dict(closest))


def _topic_weight(request: Request) -> float:
    foods = {term for food in request.cuisines + request.dishes for term in food.terms}
    if set(keywords_of(request.topic)) - foods - set(keywords_of(" ".join(PHRASES["meals"]))):
        # A stray word must not outweigh the evidence on a diet.
        return DISH if request.diets else OPEN_ENDED
    return DISH if request.dishes else CUISINE


def _keyword_rates(region: Region, topic: str) -> Floats:
    """How much more than usual each place's reviews use the topic's words, rare ones above all."""
    total = max(1, len(region.sentences))
    shares = (np.diff(region.starts) + KEYWORD_PRIOR_SENTENCES) / total
    rates = np.zeros(len(region))
    for term in set(keywords_of(topic)):
        sentences = region.keywords.holding(term)
        rarity = np.log(1 + total / (len(sentences) + 0.5))
        rates += rarity * np.log1p(region.count_by_place(sentences) / (len(sentences) * shares + 1))
    return rates


def _merit(matching: Matching) -> Floats:
    """All that does not depend on the topic's words, for every place of the region."""
    region, request = matching.region, matching.request
    merit: Floats = QUALITY * region.quality + POPULARITY * np.log1p(region.reviews)
    for need, support in matching.support.items():
        columns = region.diets.columns(need)
        merit += DIET * np.nan_to_num(logit(columns.score)) + INCIDENT * (columns.incidents > 0)
        merit += DIET_FOR_THE_DISH * np.log1p(support.exact) * bool(request.dishes)
        for related in related_needs(need):
            merit += RELATED_DIET * np.nan_to_num(logit(region.diets.columns(related).score))
    for aspect in request.aspects:
        merit += (ASPECT if request.topic else ASPECT_ALONE) * region.aspect_standings[aspect]
    if request.dishes:
        liked, disliked = matching.dish_counts
        merit += DISH_PRAISE * np.log((liked + 1) / np.sqrt(disliked + 1))
    for food in request.cuisines + request.dishes:
        merit += CATEGORY * region.in_categories(food.categories[:1])
    for limit in matching.limits:
        if limit.unknown is not None:
            merit += UNKNOWN * limit.unknown
            for term in keywords_of(PHRASES["features"].get(limit.name, {}).get("said", "")):
                mentioned = region.count_by_place(region.keywords.holding(term)) > 0
                merit += MENTIONED / 2 * (limit.unknown & mentioned)
    if request.max_price and not request.min_price:
        merit += DEARER * np.nan_to_num(region.prices - 1)
    if matching.distances is not None:
        merit += DISTANCE * matching.distances / (request.radius_km or 1)
    return merit
