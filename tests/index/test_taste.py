import datetime as dt

import numpy as np
import pytest

from db.catalogue import ReviewText
from db.errors import UnknownError
from index.guide import Guides
from index.ratings import Ratings
from index.recommend import Reviewer
from index.taste import Tuning
from index.taste_training import train_taste
from index.tuning import held_out
from tests.corpora import place


def ratings_of(*reviews_by_place):
    """A review is (reviewer, stars) or (reviewer, stars, year)."""
    reviews = [
        [
            ReviewText(0, 0, who, stars, dt.date(*y, 1, 1) if y else None, 0, 0, 0, "")
            for who, stars, *y in own
        ]
        for own in reviews_by_place
    ]
    return Ratings.of(range(len(reviews)), reviews)


def rated(name, fans, stars, **fields):
    return place(name, *({"user_id": f"u{n}", "stars": stars, "text": ""} for n in fans), **fields)


@pytest.fixture(scope="module")
def guide(home_of):
    places = [rated(f"Ours {n}", range(n == 0, 30), 5) for n in range(8)]
    places += [rated(f"Theirs {n}", range(30, 70), 3, categories="Thai") for n in range(8)]
    places += [rated(f"Far {n}", range(70, 75), 4, city="Boston") for n in range(3)]
    places += [rated("Shut", range(1, 30), 5, is_open=0)]
    return Guides(home_of(places).imported).current()


def test_ratings_without_text_recommend_what_like_minded_reviewers_liked(guide):
    reviewer = Reviewer(guide, "u0")
    found = [p.name for p in reviewer.recommended(20)]
    assert (found[0], len(found), "Shut" in found) == ("Ours 0", 9, False)
    assert reviewer.expected_stars("ours-0") > 4.5 > reviewer.expected_stars("theirs-0")
    assert reviewer.expected_stars("nowhere") is None


def test_a_reviewers_list_can_be_limited_to_a_city_and_a_category(guide):
    reviewer = Reviewer(guide, "u0")
    assert {p.city for p in reviewer.recommended(3, city="boston")} == {"Boston"}
    assert [p.name[:6] for p in reviewer.recommended(3, category="THAI")] == ["Theirs"] * 3
    for wrong in ({"city": "Atlantis"}, {"category": "Gravel"}):
        with pytest.raises(UnknownError, match=next(iter(wrong.values()))):
            reviewer.recommended(3, **wrong)


def test_folding_in_gives_the_factors_that_training_would():
    chance = np.random.default_rng(0)
    ratings = ratings_of(
        *([(f"u{n}", 5) for n in chance.choice(200, 30, False)] for _ in range(40))
    )
    fit = train_taste(ratings, Tuning(regularisation=20, iterations=200))
    places = ratings.places[ratings.reviewers == 0]
    folded = fit.taste.pulls(places, np.ones(len(places))).sum(axis=0)
    assert folded == pytest.approx(fit.reviewer_factors[0], abs=0.01)


def test_explicit_als_learns_that_tastes_differ_where_the_means_do_not():
    ratings = ratings_of(
        *([(f"u{n}", 5 if n % 2 == side % 2 else 1) for n in range(60)] for side in range(40))
    )
    taste = train_taste(ratings, Tuning()).taste
    fold = taste.fold_in_stars(np.arange(10), np.array([5.0, 1.0] * 5))
    assert taste.stars(20, *fold) > 3.5 > 2.5 > taste.stars(21, *fold)


def test_the_last_review_is_held_out_or_else_a_seeded_random_one():
    dated = ratings_of(
        [("a", 5, 2019)], [("a", 1, 2010), ("a", 4, 2021)], [("a", 5, 2020), ("b", 5)]
    )
    last = dated.only(held_out(dated, seed=1))
    assert (last.places.tolist(), last.stars.tolist()) == ([1], [4])
    undated = ratings_of(*[[("a", 5)]] * 9)
    choices = [held_out(undated, seed).argmax() for seed in (1, 1, 2, 3, 4)]
    assert choices[0] == choices[1] and len(set(choices)) > 1
