import pytest

from nlp.analysis import analyse
from nlp.diets import DIETS, allergens_stated, precautions_in
from scripts.train.texts import diet_passages


def outcomes(text, stars=None):
    found = analyse(text, stars)["diets"]
    return {
        diet: "incident" if item["incident"] else item["stance"] for diet, item in found.items()
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("There is a whole page of gluten free pasta dishes.", {"gluten_free": "good"}),
        ("Gorgeous room. I just wish they had something vegan.", {"vegan": "bad"}),
        ("I have celiac and have never once been sick after eating here.", {"gluten_free": "good"}),
        ("I'm not vegan, but the vegan nachos were superb.", {"vegan": "good"}),
        ("My GF and I shared the ribs and she loved them.", {}),
        ("My GF roll came with tamari, which I appreciated.", {"gluten_free": "good"}),
        ("The fries are dusted with kosher salt.", {}),
        ("A great kosher-style deli with huge sandwiches.", {}),
        ("It's not actually kosher, but the sliders are amazing!", {"kosher": "bad"}),
        ("Wonderful kebabs, though the meat is no longer halal.", {"halal": "bad"}),
        ("I'm not kosher, but this kosher bakery is wonderful.", {"kosher": "good"}),
        ("It is next door to the Dairy Queen.", {}),
        (
            "The place is full of peanut shells, so stay away if you have an allergy.",
            {"allergy": "bad"},
        ),
        (
            "I told them I'm vegetarian. The soup arrived. Halfway down I found bacon.",
            {"vegetarian": "incident"},
        ),
        (
            "All the meat is halal. Sadly there is nothing for vegans.",
            {"halal": "good", "vegan": "bad"},
        ),
    ],
)
def test_a_mention_is_read_in_its_context(text, expected):
    assert outcomes(text) == expected


def test_stars_do_not_overrule_the_text():
    harm = "I mentioned my shellfish allergy, but there was shrimp in my rice."
    assert outcomes(harm, stars=5) == {"allergy": "incident"}
    assert outcomes("Rude host. They do have a gluten free menu.", stars=1) == {
        "gluten_free": "good"
    }


def test_a_reaction_told_long_after_the_mention_is_found_and_quoted():
    story = "I asked for gluten free. We had the lamb. It was nice. The bill came. We drove home. "
    found = analyse(story + "That night I was violently ill, glutened again.")["diets"][
        "gluten_free"
    ]
    assert (found["incident"], found["score"]) == (True, 0)
    assert "violently ill" in found["quote"]


def test_fear_of_a_reaction_and_plain_food_poisoning_are_no_incidents():
    assert outcomes("I worried I would get sick, but they were great about my nut allergy.") == {
        "allergy": "good"
    }
    assert (
        "incident"
        not in outcomes("My wife had the vegetarian plate. I had oysters and got sick.").values()
    )


@pytest.mark.parametrize(
    "text",
    [
        "I ordered the veggie burger. When it came it was burnt, so the manager took it back.",
        "My gluten free pizza never arrived. Turns out they lost the order. They said sorry.",
        "I am celiac, and the cook showed me that the fries contained no gluten. So happy.",
        "I get sick if I eat gluten, so I was glad to find gluten free pasta here.",
    ],
)
def test_a_story_with_nothing_forbidden_in_it_is_no_incident(text):
    assert "incident" not in outcomes(text, stars=3).values()


def test_an_incident_outweighs_praise_elsewhere_in_the_review_and_is_what_gets_quoted():
    filler = "The room is bright. Parking is easy. We sat outside. The wine was fine. It was warm. "
    harm = (
        "Last week I asked for the gluten free bun, got a regular one, and was sick for two days."
    )
    found = analyse(f"Their gluten free menu is wonderful. {filler}{harm}")["diets"]["gluten_free"]
    assert (found["stance"], found["incident"]) == ("bad", True)
    assert found["quote"] == f"It was warm. {harm}"


@pytest.mark.parametrize(
    ("text", "allergens"),
    [
        ("I'm allergic to shellfish so I had the peanut noodles.", ["shellfish"]),
        ("She has egg, soy and sesame allergies.", ["egg", "soy", "sesame"]),
        ("a severe tree nut allergy", ["tree_nut"]),
        ("my nut allergy", ["peanut", "tree_nut"]),
        ("allergic to onions and shrimp", ["shellfish"]),
        ("My son has a shellfish allergy but loved the nut free brownie.", ["shellfish"]),
        ("A nut-free bakery!", ["peanut", "tree_nut"]),
        ("nuts " * 70 + "galore, and I have an allergy", []),
        ("They have an allergy menu and gluten free bread.", []),
    ],
)
def test_the_allergen_is_the_one_stated_and_not_the_one_eaten(text, allergens):
    assert allergens_stated(text) == allergens


def test_a_precaution_counts_only_when_it_is_taken():
    assert precautions_in("They use a dedicated fryer.") == ["a separate fryer"]
    assert precautions_in("There is no separate fryer. I wish the staff were trained.") == []
    assert precautions_in("A separate fryer is not available. The chef trained in Italy.") == []
    assert precautions_in("Gluten free buns and certified Angus beef.") == []


def test_training_passages_use_only_known_diets_and_labels():
    labels = {pair for passage in diet_passages() for pair in passage.labels.items()}
    assert {diet for diet, _ in labels} == set(DIETS)
    assert {label for _, label in labels} == {"good", "bad", "incident", "none", "other"}
