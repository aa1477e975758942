import numpy as np
import pytest

from nlp.analyst.compare import MAJORITY, candidates, trial
from nlp.analyst.examples import Examples
from nlp.analyst.topics import BAD, FOOD, GOOD, coded
from nlp.predictors.model import Stack
from nlp.predictors.training import fit_grades
from nlp.words import Words
from tests.reviews import invented

REVIEWS = list(invented(600))
TEXTS = [review["text"] for review in REVIEWS]
GRADES = np.array([review["stars"] - 1 for review in REVIEWS])
# The tagger needs a download, and the GRU is tested through the command, away from FAISS.
NAMES = [n for n in candidates(None) if not any(word in n for word in ("tagged", "gru", MAJORITY))]


@pytest.mark.parametrize("name", NAMES)
def test_every_candidate_learns_stars_and_votes(demo, name):
    candidate = candidates(next(demo.folder.glob("embedding-*")))[name]
    stars = Examples(TEXTS, GRADES, list("12345"))
    assert trial(name, candidate, stars, 1, 1, np.inf).mean("top-1") > 0.8
    votes = np.array([[review["useful"], 0, 0] for review in REVIEWS])
    useful = Examples(TEXTS, (votes[:, 0] > 2) * 1, ["no", "yes"], votes, 0, 3)
    assert trial(name, candidate, useful, 1, 1, np.inf).mean("AUC") > 0.95


@pytest.mark.parametrize("plenty", [100, 10**6])
def test_stars_are_calibrated_where_labels_are_noisy(monkeypatch, tmp_path, plenty):
    monkeypatch.setattr("nlp.predictors.training.PLENTY", plenty)
    monkeypatch.setattr("nlp.predictors.features.TEXTS_AT_ONCE", 700)
    reviews, chance = list(invented(6000)), np.random.default_rng(0)
    texts, grades = [r["text"] for r in reviews], np.array([r["stars"] - 1 for r in reviews])
    noisy = np.where(chance.random(len(grades)) < 0.4, chance.integers(0, 5, len(grades)), grades)
    fit_grades(texts[:5000], noisy[:5000], 5).save(tmp_path / "stars.npz")
    odds = np.exp(Stack.load(tmp_path / "stars.npz").logits(texts[5000:]))
    confidence = (odds.max(axis=1) / odds.sum(axis=1)).mean()
    assert confidence == pytest.approx((odds.argmax(axis=1) == noisy[5000:]).mean(), abs=0.07)


def test_a_grade_that_was_never_seen_is_never_predicted():
    kept = np.flatnonzero(GRADES % 4 == 0)
    logits = fit_grades([TEXTS[n] for n in kept], GRADES[kept], 5).logits(["It was okay.", ""])
    assert (logits[:, 1:4].max(axis=1) < logits[:, [0, 4]].max(axis=1) - 10).all()


def test_code_words_follow_negation_and_mark_food():
    plain, denied, spoilt = coded(Words.of(["bad lasagna", "not bad", "not delicious"]))
    assert (plain, denied, spoilt[-1]) == (["bad", BAD, "lasagna", FOOD], ["not_bad", GOOD], BAD)
