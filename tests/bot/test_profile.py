import numpy as np
import pytest

from bot.conversation import Conversation
from index.guide import Guides
from index.matching import Matching
from index.ranking import rank
from nlp.question.request import Request
from tests.corpora import Chat, names, place

GOOD = "I have celiac disease and their gluten free tacos were wonderful."
CAREFUL = "They have a dedicated fryer and a separate prep area for gluten free food, great!"
HARM = "I ordered gluten free tacos and got glutened. I was sick for days."


@pytest.fixture(scope="module")
def tacos(home_of):
    praise = [f"{GOOD} Visit number {n}." for n in range(25)]
    return home_of(
        [
            place("Famous", *praise, HARM, stars=5),
            place("Plain", GOOD, "Fine tacos.", stars=3),
            place("Silent", "Fine tacos.", stars=2),
        ]
    )


def test_start_reaches_an_answer_in_two_taps(chat):
    answer = chat.press(chat.press(chat.say("/start"), "Coeliac"), "Phoenix")
    assert answer.lines[0].text == "Gluten-free (strict) · in Phoenix, AZ"
    assert [pick.confirmed for pick in answer.picks] == [True] * 3
    assert chat.press(chat.say("/start"), "Show me").picks


def test_the_profile_applies_to_every_search_and_question(chat):
    chat.say("/diet vegan, peanuts")
    chat.say("/city tempe")
    chat.say("start over")
    for text in ("pizza", "/top service", "/find halal food", "more like Slice Thesis"):
        request = chat.say(text).request
        assert ({"vegan", "peanut"} <= set(request.needs), request.cities) == (True, ("Tempe, AZ",))
    chat.say("/diet gluten")
    assert "⚠" in chat.say("what are the hours at Velvet Mackerel?").text


def test_another_city_lasts_for_its_follow_ups_and_is_one_tap_away_after(chat):
    chat.say("/city Tempe")
    chat.say("sushi in Phoenix")
    assert chat.say("cheaper").request.cities == ("Phoenix, AZ",)
    pizza = chat.say("pizza")
    assert pizza.request.cities == ("Tempe, AZ",)
    assert chat.press(pizza, "In Phoenix").request.cities == ("Phoenix, AZ",)
    assert "no data for Boston" in chat.say("/city Boston").text


@pytest.mark.parametrize(
    ("commands", "shown"),
    [
        (["gluten free"], ["Gluten-free: a preference"]),
        (["coeliac", "gluten free"], ["Gluten-free: strict"]),
        (["coeliac", "gluten free, not strict"], ["Gluten-free: a preference"]),
        (["strictly kosher"], ["Kosher: strict"]),
        (["egg", "mild soy allergy"], ["Egg allergy: strict", "Soy allergy: a preference"]),
        (["vegan", "allergic to kiwi"], ["Vegan: a preference", "Kiwi allergy: strict"]),
        (["vegan and egg allergy", "not vegan"], ["Egg allergy: strict"]),
        (["vegan and egg allergy", "remove egg"], ["Vegan: a preference"]),
        (["halal", "vegan, gravel"], ["Halal: a preference"]),
        (["vegan, sesame", "none"], []),
        (["egg, soy", "I'm not allergic to soy"], ["Egg allergy: strict"]),
        (["egg", "no soy allergy"], ["Egg allergy: strict"]),
        (["egg", "vegan, no other allergies"], ["Vegan: a preference", "Egg allergy: strict"]),
        (
            ["coeliac", "gluten-free, vegan not strict"],
            ["Gluten-free: strict", "Vegan: a preference"],
        ),
        (["halal + peanuts"], ["Halal: a preference", "Peanut allergy: strict"]),
        (["coeliac no eggs"], ["Gluten-free: strict", "Egg allergy: strict"]),
        (["milk/dairy"], ["Dairy-free: a preference", "Milk allergy: strict"]),
        (["tree nuts"], ["Tree nut allergy: strict"]),
        (["vegan, coeliac", "remove vegan but keep coeliac", "remove"], ["Gluten-free: strict"]),
        (["milk allergy", "remove milk"], []),
        (["allergic to bell peppers"], ["Bell peppers allergy: strict"]),
    ],
)
def test_diet_in_words(chat, commands, shown):
    for text in commands:
        chat.say(f"/diet {text}")
    lines = [line.text for line in chat.say("/diet").lines]
    assert [line for line in lines if line.endswith((": strict", ": a preference"))] == shown


def test_a_removal_is_told_can_be_undone_and_leaves_no_trace_in_the_profile(chat):
    chat.say("/diet coeliac, peanuts")
    removed = chat.say("/diet none")
    assert "Removed gluten-free and peanut allergy." in removed.text
    assert chat.conversation.diners.account("ann").everything()["diner_profile"] == []
    chat.press(removed, "Undo")
    assert chat.say("/diet").request.strict == ("gluten_free", "peanut")


@pytest.mark.parametrize(
    "text",
    [
        "sushi with my friend who has no dietary restrictions",
        "my wife has no restrictions, pizza",
        "don't ever forget my diet, thai",
        "I can't skip my diet, pizza",
        "my friend is not gluten free",
        "my friend has no allergies",
        "a place that is not too strict on dress code",
        "no egg allergy here",
    ],
)
@pytest.mark.parametrize("telling", ["/diet coeliac, peanut allergy", "coeliac, peanut allergy"])
def test_words_about_something_else_leave_my_needs_as_they_are(chat, telling, text):
    chat.say("/city Phoenix")
    chat.say(telling)
    request = chat.say(text).request
    assert set(request.needs) == set(request.strict) == {"gluten_free", "peanut"}


def test_a_location_runs_out(chat, monkeypatch):
    chat.conversation.locate(chat.diner, (33.48, -112.07))
    assert chat.say("food near me").picks
    monkeypatch.setattr("db.diners.LOCATION_SECONDS", 0)
    assert "Share your location" in chat.say("food near me").text
    chat.conversation.diners.sweep()
    assert chat.conversation.diners.account("ann").everything()["location"] == []


def test_diet_buttons_are_no_toggles(chat):
    chat.say("/diet allergic to kiwi")
    menu = chat.say("/diet")
    for label in ("+ Vegan", "+ Vegan", "Kiwi allergy: make it a preference"):
        after = chat.press(menu, label)
    assert "Vegan: a preference\nKiwi allergy: a preference" in after.text
    assert chat.press(after, "Remove kiwi").request.diets == ("vegan",)


def test_a_friends_diet_is_added_to_mine_for_one_search_and_never_saved(chat):
    chat.say("/diet gluten free")
    answer = chat.say("sushi in Phoenix, my friend is vegan")
    assert set(answer.request.diets) == {"vegan", "gluten_free"}
    assert not any("Remember" in b.label for row in answer.buttons for b in row)
    assert "vegan" in chat.say("cheaper").request.diets
    later = chat.say("tacos")
    assert (later.request.diets, "No longer looking for vegan" in later.text) == (
        ("gluten_free",),
        True,
    )
    assert chat.say("/diet").request.diets == ("gluten_free",)


def test_my_own_diet_in_a_question_is_saved_only_by_a_tap(chat):
    answer = chat.say("I'm coeliac, sushi in Phoenix")
    assert chat.say("/diet").request.diets == ()
    chat.press(answer, "Remember")
    assert "Gluten-free: strict" in chat.say("/diet").text


def test_ignoring_my_diet_lasts_for_one_search(chat):
    chat.say("/diet coeliac")
    chat.say("sushi in Phoenix")
    ignoring = chat.say("ignore my diet")
    assert (ignoring.request.diets, "this search only" in ignoring.text) == ((), True)
    assert ignoring.request.cuisines + ignoring.request.dishes
    assert chat.press(ignoring, "More").request.diets == ()
    for text in ("what about pizza", "burgers, ignore my diet", "tacos"):
        assert chat.say(text).request.diets == (() if "ignore" in text else ("gluten_free",))


def test_with_a_strict_need_no_place_with_an_incident_ranks_above_one_without(tacos):
    ask = Conversation(Guides(tacos.imported), tacos.diners).ask
    assert names(ask("gluten free mexican")) == ["Famous", "Plain", "Silent"]
    strict = ask("coeliac mexican")
    assert names(strict) == ["Plain", "Silent", "Famous"]
    assert "without a report of harm" in strict.text and "sick for days" in strict.text


def test_the_places_held_back_are_one_tap_away(tacos):
    chat = Chat(Conversation(Guides(tacos.imported), tacos.diners))
    held_back = chat.press(chat.say("coeliac mexican"), "reports of harm")
    assert (names(held_back), bool(held_back.picks[0].warnings)) == (["Famous"], True)
    assert names(chat.say("it's just a preference"))[0] == "Famous"


def test_precautions_count_for_more_when_the_need_is_strict(home_of):
    guide = Guides(home_of([place("Liked", GOOD), place("Careful", CAREFUL)]).imported).current()
    region, liking = guide.region(0), Request(cities=("Phoenix, AZ",), diets=("gluten_free",))
    lenient, strict = (
        rank(Matching(guide, region, request), None, np.zeros(2)).scores
        for request in (liking, liking.but(strict=liking.diets))
    )
    raised = [region.places[n].name for n in np.flatnonzero(strict > lenient)]
    assert raised == ["Careful"]
