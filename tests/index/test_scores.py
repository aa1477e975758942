import datetime as dt

import numpy as np

from db.catalogue import Place
from index.aspect_scores import place_aspects
from index.diet_scores import place_diets

TODAY = dt.date(2026, 1, 1)


def report(voice, stance="good", diet="gluten_free", **fields):
    usual = {"incident": False, "allergens": [], "precautions": [], "date": None}
    return usual | {"voice": voice, "stance": stance, "diet": diet} | fields


def incident(voice, **fields):
    return report(voice, "bad", incident=True, **fields)


def scores(*reports, categories="Thai"):
    row = {"id": 1, "categories": [categories], "features": {}}
    return {found["need"]: found for found in place_diets(Place(**row), reports, TODAY)}


def score(*reports, **options):
    return scores(*reports, **options)["gluten_free"]["score"]


def test_no_evidence_has_no_score():
    assert scores() == {}


def test_a_score_rises_with_distinct_reviewers_only():
    assert score(report(1)) == score(report(1), report(1)) == 2 / 3
    assert score(report(1), report(2), report(3)) == 4 / 5


def test_recent_reports_precautions_and_a_listing_each_count_for_more():
    old = dt.date(2016, 1, 1)
    assert score(report(1, date=TODAY), report(2, "bad", date=old)) > 0.5
    assert score(report(1, date=old), report(2, "bad", date=TODAY)) < 0.5
    assert score(report(1, precautions=["a separate fryer"])) > score(report(1))
    assert score(report(1), categories="Gluten-Free") > score(report(1))


def test_an_incident_outweighs_a_complaint_and_no_later_praise_erases_it():
    assert score(incident(1)) < score(report(1, "bad"))
    later = scores(incident(1, date=dt.date(2020, 1, 1)), report(1, date=TODAY))["gluten_free"]
    assert (later["good"], later["incidents"]) == (0, 1)


def test_vegan_implies_vegetarian_and_dairy_free_but_not_the_reverse():
    assert set(scores(report(1, diet="vegan"))) == {"vegan", "vegetarian", "dairy_free"}
    assert set(scores(report(1, diet="vegetarian"))) == {"vegetarian"}
    assert set(scores(report(1, "bad", "vegan"))) == {"vegan"}


def test_praise_counts_for_its_own_allergen_and_harm_for_any():
    assert set(scores(report(1, diet="allergy", allergens=["shellfish"]))) == {
        "allergy",
        "shellfish",
    }
    harmed = scores(incident(1, diet="allergy", allergens=["wheat"]))
    assert harmed["peanut"]["incidents"] == harmed["gluten_free"]["incidents"] == 1
    assert "vegan" not in harmed


def test_a_badge_needs_enough_reviewers_and_a_clear_gap_to_the_norm():
    # Reviewers, praise and blame. The first sets a norm of four in five.
    places = [
        (5000, 3200, 800),
        (100, 64, 16),
        (100, 78, 2),
        (3, 3, 0),
        (400, 60, 0),
        (100, 20, 40),
        (6, 1, 3),
    ]
    reviewers, praise, blame = np.array(places).T
    rows = place_aspects(range(len(places)), reviewers, praise[:, None], blame[:, None])
    assert [row["badge"] for row in rows] == [0, 0, 1, 0, 0, -1, 0]
