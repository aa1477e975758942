"""Train the sub-topic model and the diet relevance classifier."""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack
from scipy.special import expit
from sentence_transformers import SentenceTransformer
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression

from nlp.aspects import ASPECT_MODEL, ASPECTS, MOOD, OPINION, clauses_of
from nlp.diet_passages import RELEVANCE_MODEL
from nlp.diets import DIETS, mention_of
from nlp.linear import WordFeatures, WordModel
from nlp.resources import DEFAULT_ENCODER, settings
from nlp.sentences import SplitTexts
from nlp.words import Floats, Words, words_of
from scripts.train import texts
from scripts.train.texts import NO_ASPECT, AspectText

MEANING_DIMENSIONS = 192
MEANING_SCALE = 2.5
# CEBaB repeats each review with small edits, and MAMS holds only sentences of several aspects.
OWN_WEIGHT, CEBAB_WEIGHT, MAMS_WEIGHT = 1.0, 0.3, 0.5
SURE = 0.7


def features_for(training: Words, more_words: Sequence[str] = ()) -> WordFeatures:
    words = ["", *sorted({*training.vocabulary, *more_words} - {""})]
    singles = WordFeatures({word: number for number, word in enumerate(words)}, np.zeros(1, int))
    keys = singles.pair_keys(training, singles.word_numbers(training))
    pairs, counts = np.unique(keys, return_counts=True)
    return WordFeatures(singles.words, pairs[counts >= 2])


class Fitter:
    """Logistic regression on words and on their meanings, folded into one weight for each word.

    Meanings let a word that no training text holds, such as "bulgogi", count as its kin do.
    """

    def __init__(self, features: WordFeatures, meanings: Floats, training: Words) -> None:
        self.features, self._meanings = features, meanings
        seen = (features.of(training) > 0).sum(axis=0)
        rarity = np.log((len(training) + 1) / (seen + 1)).astype(np.float32)
        self._rarity = rarity / np.median(rarity[seen > 0])

    def fit(
        self, rows: csr_array, labels: Sequence[bool], weights: Sequence[float], strength: float
    ) -> tuple[Floats, float]:
        count = len(self._meanings)
        affirmed, negated = rows[:, :count], rows[:, count : 2 * count]
        meanings = csr_array(np.hstack([affirmed @ self._meanings, negated @ self._meanings]))
        design = hstack([rows @ diags_array(self._rarity), meanings], "csr")
        model = LogisticRegression(C=strength, max_iter=300, tol=1e-3 / len(labels) ** 0.25)
        model.fit(design, labels, sample_weight=weights)
        direct, by_meaning = np.split(model.coef_[0], [len(self.features)])
        folded = direct * self._rarity
        folded[: 2 * count] += (by_meaning.reshape(2, -1) @ self._meanings.T).ravel()
        return folded, model.intercept_[0]

    def model(self, heads: dict[str, tuple[Floats, float]]) -> WordModel:
        weights, biases = zip(*heads.values(), strict=True)
        return WordModel(self.features, list(heads), np.stack(weights, axis=1), np.array(biases))


def fitter_for(training: Words, encoder: SentenceTransformer) -> Fitter:
    english = [word for word in encoder.tokenizer.get_vocab() if word.isalpha() and word.isascii()]
    features = features_for(training, english + words_of(" ".join(settings("foods")["dishes"])))
    vectors = encoder.encode(list(features.words), batch_size=256)
    meanings = MEANING_SCALE * PCA(MEANING_DIMENSIONS, random_state=0).fit_transform(vectors)
    meanings[0] = 0
    return Fitter(features, meanings, training)


def train_aspects(fitter: Fitter, labelled: list[tuple[AspectText, float]]) -> WordModel:
    rows = fitter.features.of(Words.of(item.text for item, _ in labelled))
    presence = {}
    for aspect in ASPECTS:
        judged = [n for n, (t, _) in enumerate(labelled) if aspect in t.signs or aspect in t.absent]
        spoken_of = [aspect in labelled[n][0].signs for n in judged]
        presence[aspect] = fitter.fit(rows[judged], spoken_of, [labelled[n][1] for n in judged], 3)

    clause_rows, signed = _signed_clauses(fitter.model(presence), labelled)

    def polarity(counts: Callable[[str, str], float], is_true: str) -> tuple[Floats, float]:
        chosen = [
            (clause, sign in is_true, weight * counts(aspect, sign))
            for clause, aspect, sign, weight in signed
            if counts(aspect, sign)
        ]
        clauses, labels, weights = zip(*chosen, strict=True)
        return fitter.fit(clause_rows[list(clauses)], labels, weights, 8)

    def favouring(wanted: str) -> Callable[[str, str], float]:
        # Most words mean the same of any aspect, so the others' clauses help.
        return lambda aspect, sign: (sign != "=") * (1.5 if aspect == wanted else 0.4)

    return fitter.model(
        presence
        | {f"{aspect}+": polarity(favouring(aspect), "+") for aspect in ASPECTS}
        | {MOOD: polarity(lambda _, sign: sign != "=", "+"), OPINION: polarity(lambda *_: 1, "+-")}
    )


def _signed_clauses(
    presence: WordModel, labelled: list[tuple[AspectText, float]]
) -> tuple[csr_array, list[tuple[int, str, str, float]]]:
    """Hand each text's labels down to the clauses that clearly speak of their aspects."""
    split = SplitTexts.of([item.text for item, _ in labelled])
    clauses, sentences = clauses_of(split.words)
    owners = np.array(split.texts_of)[sentences]
    clause_counts = Counter(owners.tolist())
    sure = expit(presence.logits(clauses)) >= SURE
    signed = []
    for clause, owner in enumerate(owners):
        item, weight = labelled[owner]
        found = {aspect for aspect, yes in zip(presence.heads, sure[clause], strict=True) if yes}
        signs = {
            aspect: sign
            for aspect, sign in item.signs.items()
            if clause_counts[owner] == 1 or (aspect in found and aspect != NO_ASPECT)
        }
        # A clause that both praises and blames teaches a bag of words nothing.
        if len(set(signs.values())) == 1:
            signed += [
                (clause, aspect, sign, weight / len(signs)) for aspect, sign in signs.items()
            ]
    return presence.features.of(clauses), signed


def train_relevance() -> WordModel:
    """One head for each diet: does this sentence, which seems to mention it, really?"""
    passages = texts.diet_passages()
    split = SplitTexts.of([passage.text for passage in passages])
    features = features_for(split.words)
    rows = features.of(split.words)
    weights, biases = [], []
    for diet in DIETS:
        mentions = [n for n in range(len(split.words)) if mention_of(diet, split.sentence(n))]
        labels = [
            passages[split.texts_of[n]].labels.get(diet, "other") != "other" for n in mentions
        ]
        model = LogisticRegression(C=30, max_iter=1000).fit(rows[mentions], labels)
        weights.append(model.coef_[0])
        biases.append(model.intercept_[0])
    return WordModel(features, list(DIETS), np.stack(weights, axis=1), np.array(biases))


def labelled_texts(folder: Path) -> list[tuple[AspectText, float]]:
    held_out = folder / "semeval2014" / "Restaurants_Test_Gold.xml"
    labelled = [
        *((item, OWN_WEIGHT) for item in texts.own_aspect_texts(frozenset(ASPECTS))),
        *((item, CEBAB_WEIGHT) for item in texts.cebab_texts(folder / "cebab")),
        *((item, MAMS_WEIGHT) for item in texts.mams_texts(folder / "mams")),
    ]
    banned = texts.semeval_sentences(held_out)
    return [pair for pair in labelled if tuple(words_of(pair[0].text)) not in banned]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds cebab/, mams/ and semeval2014/")
    labelled = labelled_texts(parser.parse_args().folder)
    training = Words.of(item.text for item, _ in labelled)
    fitter = fitter_for(training, SentenceTransformer(DEFAULT_ENCODER))
    train_aspects(fitter, labelled).save(ASPECT_MODEL)
    train_relevance().save(RELEVANCE_MODEL)


if __name__ == "__main__":
    main()
