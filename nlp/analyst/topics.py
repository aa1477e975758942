"""Find sub-topics that nobody listed, with LDA over words and code words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer

from nlp.aspects import ASPECTS, MOOD, aspect_model, read_aspects
from nlp.linear import negated
from nlp.resources import word_list
from nlp.sentences import SplitTexts
from nlp.words import Floats, Words, keyword

GOOD, BAD, FOOD = "GOOD", "BAD", "FOOD"
# On the sub-topic model's weight for a word's mood.
LEAST_MOOD = 2.5
FEWEST_REVIEWS, MOST_SHARE, MOST_WORDS = 3, 0.3, 4000
WORDS_SHOWN, PASSES = 10, 25
FINDINGS = [f"{tone} of {aspect}" for tone in ("praise", "blame") for aspect in ASPECTS]


def coded(sentences: Words) -> list[list[str]]:
    """Each sentence's content words, with code words beside them. "Not bad" gives GOOD."""
    model = aspect_model()
    foods = set(map(keyword, word_list("food", "food_words")))
    moods = model.weights[model.features.word_numbers(sentences), model.heads.index(MOOD)]
    is_negated = negated(sentences) > 0
    tones = np.sign(moods) * (np.abs(moods) >= LEAST_MOOD) * np.where(is_negated, -1, 1)
    documents: list[list[str]] = [[] for _ in range(len(sentences))]
    for owner, number, tone, denied in zip(
        sentences.text_numbers.tolist(),
        sentences.ids.tolist(),
        tones.tolist(),
        is_negated,
        strict=True,
    ):
        word = sentences.vocabulary[number]
        if word.isalpha() and keyword(word) and word not in word_list("negators"):
            documents[owner].append(f"not_{word}" if tone and denied else word)
            documents[owner] += (
                [GOOD if tone > 0 else BAD] if tone else [FOOD] * (keyword(word) in foods)
            )
    return documents


@dataclass(frozen=True, slots=True)
class Topics:
    words: list[list[str]]
    # Reviews by topics, and topics by FINDINGS.
    shares: Floats
    correlations: Floats

    @property
    def agreement(self) -> float:
        """How well each finding is matched by its best topic, on average."""
        return float(self.correlations.max(axis=0).mean())


class TopicFinder:
    def __init__(self, texts: Sequence[str]) -> None:
        split = SplitTexts.of(texts)
        documents: list[list[str]] = [[] for _ in texts]
        for owner, words in zip(split.texts_of, coded(split.words), strict=True):
            documents[owner] += words
        counter = CountVectorizer(analyzer=list, min_df=FEWEST_REVIEWS, max_features=MOST_WORDS)
        counts = counter.fit_transform(documents)
        words = counter.get_feature_names_out()
        kept = ((counts > 0).mean(axis=0).A1 <= MOST_SHARE) | np.isin(words, (GOOD, BAD, FOOD))
        self._counts, self._words = counts[:, kept], words[kept]
        clauses = read_aspects(split.words)
        self._findings = np.zeros((len(texts), len(FINDINGS)))
        owners = np.array(split.texts_of)[clauses.sentences]
        np.maximum.at(self._findings, owners, np.hstack(clauses.praise_and_blame()))

    def find(self, count: int, alpha: float, eta: float, seed: int) -> Topics:
        """`alpha` is the prior on a review's topics, and `eta` that on a topic's words."""
        lda = LatentDirichletAllocation(
            count, doc_topic_prior=alpha, topic_word_prior=eta, max_iter=PASSES, random_state=seed
        )
        shares = lda.fit_transform(self._counts)
        with np.errstate(invalid="ignore", divide="ignore"):
            correlations = np.corrcoef(shares, self._findings, rowvar=False)[:count, count:]
        # A word speaks for a topic when it is frequent there, and more so than elsewhere.
        telling = lda.components_**2 / lda.components_.sum(axis=0)
        words = self._words[np.argsort(-telling)[:, :WORDS_SHOWN]].tolist()
        return Topics(words, shares, np.nan_to_num(correlations))
