"""Choose which of a place's sentences to quote."""

from collections.abc import Collection

import numpy as np

from index.keywords import is_among
from index.matching import Matching
from index.ranking import SIMILARITY_SPREAD
from index.region import Region
from index.results import Span
from index.sentence_facts import MOOD_SCALE, aspect_bit
from nlp.words import Floats, Integers, keywords_of

IDEAL_WORDS = 16
USEFUL = 1.0
# "My wife is coeliac." says nothing without the sentence that follows.
FEWEST_WORDS_ALONE = 8


def best_of(
    region: Region, sentences: Integers, bonus: Floats | float = 0.0, tone: int = 1
) -> Span | None:
    """The most quotable of some sentences. A tone of -1 asks for criticism."""
    if not len(sentences):
        return None
    best = region.sentences[sentences[np.argmax(_quotability(region, sentences, tone) + bonus)]]
    return Span(int(best["review"]), int(best["start"]), int(best["end"]))


def on_aspects(
    region: Region, position: int, aspects: Collection[str], tone: int = 1
) -> Span | None:
    """A place's clearest praise, or criticism, of any of the aspects."""
    first, last = region.starts[position : position + 2]
    said = region.sentences["praise" if tone > 0 else "blame"][first:last]
    sentences = first + np.flatnonzero(said & sum(map(aspect_bit, aspects)))
    return best_of(region, sentences, tone=tone)


def on_topic(
    matching: Matching, position: int, closest: tuple[Floats, Integers] | None
) -> Span | None:
    """What best shows that a place has the very thing asked for."""
    region, request = matching.region, matching.request
    similarities, near = closest or (np.zeros(0), np.zeros(0, int))
    similarities = similarities[near >= 0]
    near = near[near >= 0]
    holding = [
        region.within(region.keywords.holding(term), position)
        for term in keywords_of(request.topic)
    ]
    if request.dishes:
        sentences = region.within(matching.foods.kind_to_the_dishes, position)
        bonus = 0.5 * np.isin(sentences, near)
    else:
        sentences, bonus = near, similarities / SIMILARITY_SPREAD / 2
    bonus = bonus + sum(1.0 * is_among(sentences, numbers) for numbers in holding)
    facts = region.sentences.take(sentences)
    wished = sum(map(aspect_bit, request.aspects))
    praises_wish = facts["praise"] & wished > 0
    bonus += (facts["praise"] & aspect_bit("food") > 0) * bool(request.cuisines or request.dishes)
    kind = (facts["mood"] >= 0) & (facts["blame"] & wished == 0) | bool(request.dishes)
    if request.aspects and not request.dishes:
        span = best_of(region, sentences[praises_wish], bonus[praises_wish])
        span = span or on_aspects(region, position, request.aspects)
    else:
        span = best_of(region, sentences[kind], (bonus + 2 * praises_wish)[kind])
    everything = np.arange(*region.starts[position : position + 2])
    return span or on_aspects(region, position, ["food"]) or best_of(region, everything)


def on_need(matching: Matching, position: int, need: str, careful: Collection[int]) -> Span | None:
    """The best good report. `careful` are the reviews that name a precaution."""
    region = matching.region
    columns = region.diets.columns(need)
    support = matching.support.get(need)
    rows = np.arange(*np.searchsorted(columns.support_places, [position, position + 1]))
    if support and support.fits[rows].any():
        rows = rows[support.fits[rows]]
    if not len(rows):
        return None
    reports = [columns.support[row] for row in rows]
    # A report on the diet itself is better than one that only implies it.
    bonus = np.array([4 * r.score + (r.diet == need) + (r.review_id in careful) for r in reports])
    bonus += 3 * support.names_it[rows] if support else 0
    numbers = columns.support_numbers[rows]
    number = numbers[np.argmax(_quotability(region, numbers, 1) + bonus)]
    best, *following = region.sentences[number : number + 2]
    is_thin = best["words"] < FEWEST_WORDS_ALONE or not (
        best["praise"] or best["mood"] > MOOD_SCALE / 2
    )
    goes_on = is_thin and following and following[0]["review"] == best["review"]
    end = following[0]["end"] if goes_on else best["end"]
    return Span(int(best["review"]), int(best["start"]), int(end))


def _quotability(region: Region, sentences: Integers, tone: int) -> Floats:
    facts = region.sentences.take(sentences)
    stars = np.where(facts["stars"] > 0, facts["stars"], 3.0) - 3
    awkward = np.abs(np.log(facts["words"].clip(min=1) / IDEAL_WORDS))
    at_odds = facts["blame" if tone > 0 else "praise"] > 0
    quotability: Floats = (
        tone * (1.5 * facts["mood"] / MOOD_SCALE + 0.2 * stars)
        + USEFUL * facts["useful"] / 100
        - awkward
        - at_odds
    )
    return quotability
