"""Read all the reviews of some places. This is the work that a build shares among processes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from db.catalogue import ReviewText, Row
from db.corrections import Correction
from index.contradictions import with_contradictions
from index.correcting import correct_aspects, corrected_diets
from index.keywords import sentences_by_term
from index.sentence_facts import MOOD_SCALE, SENTENCE, aspect_bit
from index.stance_memory import StanceMemory
from index.vectors import Codebook, Codes
from nlp.aspects import ASPECTS, ClauseReadings, read_aspects
from nlp.diet_reader import DietReport, read_diets
from nlp.dishes import dishes_named, listed_dishes_in
from nlp.predictors.model import VOTES, Predictors
from nlp.sentences import SplitTexts
from nlp.token_table import TokenTable
from nlp.words import Floats, Integers


@dataclass(frozen=True, slots=True)
class Models:
    """The folders of what has been fitted on this corpus."""

    embedding: Path
    predictors: Path


@dataclass(frozen=True, slots=True)
class Reading:
    """Sentences are numbered from 0, place by place."""

    sentences: NDArray[np.void]
    codes: Codes
    terms: list[str]
    sentences_by_term: csr_array
    word_counts: Counter[str]
    orders: Counter[str]
    sentence_diets: list[Row]
    review_diets: list[Row]
    judgements: NDArray[np.void]
    # The rest have a row for each place.
    sentence_counts: Integers
    vector_sums: Floats
    mood_sums: Floats
    reviewers: Integers
    praise: Integers
    blame: Integers
    dishes: list[Counter[str]]


def read_places(
    reviews_by_place: Sequence[Sequence[ReviewText]],
    models: Models,
    corrections: Sequence[Correction],
    earlier_regions: tuple[Path, ...],
) -> Reading:
    places = len(reviews_by_place)
    written = [
        (place, review)
        for place, reviews in enumerate(reviews_by_place)
        for review in reviews
        if review.text.strip()
    ]
    reviews = [review for _, review in written]
    place_of_review = np.array([place for place, _ in written], int)
    voices = _voices(reviews)
    split = SplitTexts.of([review.text for review in reviews])
    review_of = np.array(split.texts_of, int)
    place_of = place_of_review[review_of]

    table, codebook, predictors = _loaded(models)
    vectors = table.embed(split.words)
    clauses = read_aspects(split.words)
    correct_aspects(clauses, split, reviews, corrections)
    # Each reviewer has one say on an aspect, however often they return to it.
    praise, blame = clauses.praise_and_blame()
    balance = _sums(voices[review_of[clauses.sentences]], praise.astype(int) - blame, len(reviews))
    dishes: list[Counter[str]] = [Counter() for _ in range(places)]
    orders: Counter[str] = Counter()
    for sentence, dish, was_ordered in dishes_named(split.words):
        dishes[place_of[sentence]][dish] += 1
        orders[dish] += was_ordered
    word_counts: Counter[str] = Counter()
    for word, count in zip(split.words.vocabulary, np.bincount(split.words.ids), strict=True):
        word_counts[word] += int(count)
    memory = StanceMemory(earlier_regions)
    reports = read_diets(split, [review.stars for review in reviews], memory.judge)
    reports = with_contradictions(reports, split, place_of_review, voices)
    reports = list(corrected_diets(reports, reviews, corrections))
    terms, matrix = sentences_by_term(split.words)
    facts = _facts(split, reviews, clauses, predictors.votes(split.texts))
    return Reading(
        sentences=facts,
        codes=codebook.encode(vectors),
        terms=terms,
        sentences_by_term=matrix,
        word_counts=word_counts,
        orders=+orders,
        sentence_diets=[row for r in reports for row in _sentence_rows(r, reviews[r.text], split)],
        review_diets=[_review_row(r, reviews[r.text], reviews[voices[r.text]]) for r in reports],
        judgements=memory.judgements,
        sentence_counts=np.bincount(place_of, minlength=places),
        vector_sums=_sums(place_of, vectors, places),
        mood_sums=_sums(place_of, facts["mood"].astype(float), places),
        reviewers=np.bincount(place_of_review[np.unique(voices)], minlength=places),
        praise=_sums(place_of_review, (balance > 0).astype(int), places),
        blame=_sums(place_of_review, (balance < 0).astype(int), places),
        dishes=dishes,
    )


@lru_cache(maxsize=1)
def _loaded(models: Models) -> tuple[TokenTable, Codebook, Predictors]:
    embedding = models.embedding
    return (
        TokenTable.load(embedding),
        Codebook.load(embedding),
        Predictors(models.predictors, embedding),
    )


def _sums(groups: Integers, rows: NDArray[Any], count: int) -> NDArray[Any]:
    ones = np.ones(len(groups), rows.dtype)
    members = csr_array((ones, (groups, np.arange(len(groups)))), shape=(count, len(groups)))
    return np.asarray(members @ rows)


def _voices(reviews: Sequence[ReviewText]) -> Integers:
    """For each review, the first of its place that has its reviewer or its text.

    A review without a reviewer is a voice of its own.
    """
    first: defaultdict[int, dict[tuple[str, str], int]] = defaultdict(dict)
    voices = []
    for number, review in enumerate(reviews):
        seen = first[review.place_id]
        keys = [("text", review.text)] + ([("by", review.reviewer)] if review.reviewer else [])
        voices.append(min(seen.get(key, number) for key in keys))
        seen.update(dict.fromkeys(keys, voices[-1]))
    return np.array(voices, int)


def _facts(
    split: SplitTexts, reviews: Sequence[ReviewText], clauses: ClauseReadings, votes: Floats | None
) -> NDArray[np.void]:
    facts = np.zeros(len(split.spans), SENTENCE)
    facts["review"] = np.array([review.id for review in reviews])[split.texts_of]
    facts["stars"] = np.array([round(review.stars or 0) for review in reviews])[split.texts_of]
    if votes is not None:
        facts["useful"] = 100 * np.nan_to_num(votes[split.texts_of, VOTES.index("useful")])
    facts["start"], facts["end"] = np.reshape(split.spans, (-1, 2)).T
    facts["words"] = split.words.lengths.clip(max=255)
    facts["mood"] = MOOD_SCALE * clauses.sentence_moods(len(facts))
    bits = np.array([aspect_bit(aspect) for aspect in ASPECTS])
    for name, flags in zip(("praise", "blame"), clauses.praise_and_blame(), strict=True):
        facts[name] = (_sums(clauses.sentences, flags.astype(int), len(facts)) > 0) @ bits
    return facts


def _sentence_rows(report: DietReport, review: ReviewText, split: SplitTexts) -> list[Row]:
    return [
        {
            "place_id": review.place_id,
            "review_id": review.id,
            "diet": report.diet,
            "start": split.spans[sentence][0],
            "end": split.spans[sentence][1],
            "sentence": sentence,
            "stance": reading.stance,
            "score": reading.score,
            "dishes": listed_dishes_in(split.sentence(sentence)),
        }
        for reading in report.readings
        for sentence in reading.passage.mentions
    ]


def _review_row(report: DietReport, review: ReviewText, voice: ReviewText) -> Row:
    return {
        "place_id": review.place_id,
        "review_id": review.id,
        "diet": report.diet,
        "voice": voice.id,
        "date": review.date,
        "stance": report.stance,
        "score": report.score,
        "incident": report.incident,
        "allergens": report.allergens,
        "precautions": report.precautions,
        "start": report.quote[0],
        "end": report.quote[1],
    }
