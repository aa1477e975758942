"""Describe one place."""

import numpy as np

from index import quoting
from index.guide import Guide
from index.matching import Matching
from index.picks import pick_at, quoted
from index.ranking import SENTENCES_PER_PLACE
from index.region import Region
from index.results import Pick, Profile, Quote, Span
from index.sentence_facts import aspect_bit
from nlp.aspects import ASPECTS
from nlp.diets import DIETS
from nlp.question.request import Request
from nlp.words import keywords_of

DISHES_SHOWN = 4
FEWEST_FANS = 2


def look_at(guide: Guide, place_id: int, request: Request, every_diet: bool = False) -> Pick:
    """A place as it stands for a request, whether or not it meets it."""
    region, position = guide.find(place_id)
    matching = Matching(guide, region, request, only=position)
    others = (diet for diet in DIETS if matching.has_evidence(diet, position))
    needs = list(dict.fromkeys([*request.needs, *(others if every_diet else ())]))
    closest = None
    if request.topic:
        topic = guide.embed(request.topic)
        similarities, numbers = region.vectors.closest(
            topic, np.array([position]), SENTENCES_PER_PLACE
        )
        closest = similarities[0], numbers[0]
    return pick_at(matching, position, closest, needs)


def profile_of(
    guide: Guide,
    place_id: int,
    request: Request,
    aspects: tuple[str, ...] = (),
    every_diet: bool = False,
) -> Profile:
    """The praise and the criticism are of `aspects`, or of anything."""
    region, position = guide.find(place_id)
    dishes = _best_liked_dishes(region, position)
    praise, criticism = (
        quoting.on_aspects(region, position, aspects or ASPECTS, tone) for tone in (1, -1)
    )
    quotes = quoted(guide, [praise, criticism, *(span for _, _, span in dishes)])
    return Profile(
        pick=look_at(guide, place_id, request, every_diet),
        dishes=tuple((name, fans, quotes[span]) for name, fans, span in dishes if span in quotes),
        praise=quotes.get(praise),
        criticism=quotes.get(criticism),
        by_diners=tuple(guide.diner_reports(region).of_place(position)),
    )


def mentions_of(guide: Guide, place_id: int, terms: tuple[str, ...]) -> tuple[int, list[Quote]]:
    """How many of a place's reviews hold the keywords in one sentence, with the best and worst."""
    region, position = guide.find(place_id)
    sentences = region.within(region.keywords.holding_all(terms), position)
    spans = [quoting.best_of(region, sentences, tone=tone) for tone in (1, -1)]
    quotes = quoted(guide, spans)
    reviews = len(np.unique(region.sentences["review"][sentences]))
    return reviews, [quotes[span] for span in dict.fromkeys(spans) if span in quotes]


def _best_liked_dishes(region: Region, position: int) -> list[tuple[str, int, Span | None]]:
    liked = []
    unquoted = np.arange(*region.starts[position : position + 2])
    for name in region.summaries[position].dishes:
        sentences = region.within(region.keywords.holding_all(keywords_of(name)), position)
        facts = region.sentences.take(sentences)
        praising, blaming = (facts[said] & aspect_bit("food") > 0 for said in ("praise", "blame"))
        fans, critics = (len(np.unique(facts["review"][rows])) for rows in (praising, blaming))
        if fans >= max(FEWEST_FANS, 2 * critics):
            # One sentence may name several dishes, but should be quoted for only one.
            is_fresh = np.isin(sentences[praising], unquoted)
            unquoted = np.setdiff1d(unquoted, sentences[praising], assume_unique=True)
            liked.append((name, fans, quoting.best_of(region, sentences[praising], 2.0 * is_fresh)))
    # "Fish tacos" says more than "fish" or "tacos", and stands in for both.
    liked.sort(key=lambda dish: -dish[1] * len(keywords_of(dish[0])) ** 2)
    kept: list[tuple[str, int, Span | None]] = []
    for dish in liked:
        terms = set(keywords_of(dish[0]))
        others = [set(keywords_of(name)) for name, _, _ in kept]
        if not any(terms <= other or other <= terms for other in others):
            kept.append(dish)
    return sorted(kept[:DISHES_SHOWN], key=lambda dish: -dish[1])
