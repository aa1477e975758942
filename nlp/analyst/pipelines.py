"""The grid of scikit-learn pipelines: one usual recipe, varied in one respect at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

import numpy as np
from nltk.stem import PorterStemmer
from nltk.tag import PerceptronTagger
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from nlp.analyst.examples import Examples, Scorer
from nlp.resources import word_list
from nlp.words import Floats, words_of

VARIATIONS: dict[str, Sequence[Any]] = {
    "weights": ("binary", "count"),
    "features": ("word", "character"),
    "words": ("unstopped", "stemmed", "tagged"),
    "best": (10_000,),
    "learner": ("bayes", "svm", "forest"),
}
# Nouns, verbs, adjectives and adverbs.
CONTENT_TAGS = ("NN", "VB", "JJ", "RB")
_stem = lru_cache(maxsize=None)(PorterStemmer().stem)
tagger = cache(PerceptronTagger)


@dataclass(frozen=True, slots=True)
class Recipe:
    weights: str = "tfidf"
    features: str = "bigram"
    words: str = "all"
    # How many features chi-square selection keeps.
    best: int | None = None
    learner: str = "logistic"

    @property
    def name(self) -> str:
        parts = (self.weights, self.features, self.words, f"chi2-{self.best}", self.learner)
        return "+".join(part for part in parts if part not in ("all", "chi2-None"))

    def __call__(self, examples: Examples) -> Scorer:
        vectoriser = TfidfVectorizer(
            preprocessor=self._prepared,
            analyzer="char_wb" if self.features == "character" else "word",
            ngram_range={"word": (1, 1), "bigram": (1, 2), "character": (3, 5)}[self.features],
            min_df=2,
            binary=self.weights == "binary",
            use_idf=self.weights == "tfidf",
            sublinear_tf=self.weights == "tfidf",
        )
        counts = vectoriser.fit_transform(examples.texts)
        selection = SelectKBest(chi2, k=min(self.best or counts.shape[1], counts.shape[1]))
        model = make_pipeline(selection, self._learner(examples)).fit(counts, examples.labels)

        def scores(texts: Sequence[str]) -> Floats:
            score = getattr(model, "predict_proba", None) or model.decision_function
            found = score(vectoriser.transform(texts))
            every = np.full((len(texts), len(examples.classes)), -1e9)
            every[:, model.classes_] = (
                np.column_stack([-found, found]) if found.ndim == 1 else found
            )
            return every

        return scores

    def _learner(self, examples: Examples) -> Any:
        balance = None if examples.votes is None else "balanced"
        return {
            "logistic": LogisticRegression(C=1 if balance else 10, class_weight=balance, tol=1e-3),
            "bayes": MultinomialNB(alpha=0.1),
            "svm": LinearSVC(C=0.3, class_weight=balance, random_state=0),
            "forest": RandomForestClassifier(
                min_samples_leaf=3, class_weight=balance, random_state=0
            ),
        }[self.learner]

    def _prepared(self, text: str) -> str:
        if self.words == "all":
            return text.lower()
        words = words_of(text)
        if self.words == "tagged":
            return " ".join(
                word for word, tag in tagger().tag(words) if tag.startswith(CONTENT_TAGS)
            )
        if self.words == "stemmed":
            return " ".join(map(_stem, words))
        return " ".join(word for word in words if word not in word_list("stop"))


def grid() -> Iterator[Recipe]:
    yield Recipe()
    for name, values in VARIATIONS.items():
        yield from (replace(Recipe(), **{name: value}) for value in values)
