import datetime as dt

import pytest

from bot.conversation import Conversation
from bot.turn import Diner
from index.guide import Guides
from tests.corpora import Chat, names, place

GOOD = "They have a great gluten free menu and the staff really know it."
ALSO_GOOD = "Lots of gluten free choices, all clearly marked and delicious."
BAD = "There is nothing gluten free on the menu and they refused to change anything."
HARM = "I told them I have celiac, but they served me regular soy sauce and I was sick for days."
SUSHI = {"categories": "Sushi Bars"}
LATE = {"hours": {"Friday": "18:0-2:0"}, "categories": "Diners"}
# Saturday, at 1am in Phoenix and 4am in Boston.
NOW = dt.datetime(2026, 6, 6, 8, 0, tzinfo=dt.UTC)


@pytest.fixture(scope="module")
def talk(home_of):
    places = [
        place("Careful", GOOD, ALSO_GOOD, "The sushi is fresh.", **SUSHI),
        place("Once Careless", GOOD, ALSO_GOOD, {"text": HARM, "stars": 2}, **SUSHI),
        place("Hopeless", {"text": BAD, "stars": 2}, "The best sushi in the world!", **SUSHI),
        place("Silent", "My GF and I loved the sushi.", **SUSHI),
        place("Shut", GOOD, ALSO_GOOD, is_open=0, **SUSHI),
        place("Sideline", "The gluten free burger is great.", categories="Sushi Bars, Burgers"),
        place(
            "Repeater", *[{"text": t, "user_id": "u"} for t in (GOOD, ALSO_GOOD)], categories="Thai"
        ),
        place("Pasted", GOOD, GOOD, categories="Greek"),
        place("Tagged", "Lovely noodles.", categories="Korean, Gluten-Free"),
        place("Shrimp Aware", "They were great about my shellfish allergy.", categories="French"),
        *(place("Taco Town", "Great tacos.", business_id=f"town-{n}") for n in range(3)),
        place("Sad Taco", {"text": "Worst tacos ever.", "stars": 1}),
        place("Dear", "Wonderful tacos.", price=4, attributes={"OutdoorSeating": "True"}),
        place("Unpriced", "Tasty tacos.", price=None),
        place("Indoors", "Superb tacos.", attributes={"OutdoorSeating": "False"}),
        *(
            place(f"Filler {n}", "The best pizza, amazing pizza!", categories="Pizza")
            for n in range(80)
        ),
        place("Night Owl", "Good coffee.", **LATE),
        place("Lunchbox", "Good coffee.", categories="Diners", hours={"Saturday": "11:0-14:0"}),
        place("Who Knows", "Good coffee.", categories="Diners"),
        place("Slip", "Good dosa.", city="Pheonix", categories="Indian"),
        place("Stray", "Good tacos.", city="Sedona"),
        *(place(f"Mesa {n}", "The pizza is decent.", city="Mesa") for n in range(3)),
        *(place(f"Boston {n}", "Good chowder.", city="Boston", **LATE) for n in range(3)),
        *(place(f"Arizonan {n}", "Good tacos.", city="Glendale") for n in range(3)),
        *(
            place(
                f"Californian {n}",
                "Good tacos.",
                city="Glendale",
                state="CA",
                latitude=34.14,
                longitude=-118.25,
            )
            for n in range(3)
        ),
    ]
    home = home_of(places)
    return Conversation(Guides(home.imported, lambda: NOW), home.diners)


@pytest.fixture
def ask(talk):
    return lambda text: talk.ask(text, limit=20, city="Phoenix")


def test_places_with_evidence_lead_and_those_without_are_set_apart(ask):
    reply = ask("gluten free sushi")
    assert [(pick.place.name, pick.confirmed) for pick in reply.picks][:2] == [
        ("Careful", True),
        ("Once Careless", True),
    ]
    assert {p.place.name for p in reply.picks if not p.confirmed} == {"Silent", "Sideline"}
    assert "No more places are confirmed for gluten-free" in reply.text
    assert "only about other dishes" in reply.text


def test_an_incident_is_quoted_with_its_place(ask):
    reply = ask("gluten free sushi")
    assert [warning.text for warning in reply.picks[1].warnings] == [HARM]
    assert HARM in reply.text
    assert "safe" not in reply.text.lower()
    assert HARM in ask("is Once Careless ok for coeliacs?").text


def test_reviewers_are_counted_once_and_those_without_an_id_each_count(ask):
    counts = {p.place.name: p.evidence[0].good for p in ask("gluten free").picks}
    assert (counts["Careful"], counts["Repeater"], counts["Pasted"]) == (2, 1, 1)


def test_the_sources_own_tag_confirms_but_is_shown_as_a_listing(ask):
    reply = ask("gluten free korean")
    assert reply.picks[0].confirmed
    assert "listed as catering for it" in reply.text


def test_one_allergen_says_nothing_of_another(ask):
    assert ask("french, shellfish allergy").picks[0].confirmed
    assert not ask("french, peanut allergy").picks[0].confirmed
    assert not ask("french, allergic to mango").picks[0].confirmed


def test_a_chain_shows_once_and_a_panned_dish_is_no_match(ask):
    assert sorted(names(ask("tacos"))) == ["Dear", "Indoors", "Taco Town", "Unpriced"]
    assert "Taco Town" not in names(ask("tacos, no chains"))


def test_a_known_false_excludes_and_an_unknown_ranks_lower_with_a_label(ask):
    cheap = names(ask("cheap tacos"))
    assert (cheap[-1], "Dear" in cheap) == ("Unpriced", False)
    patio = ask("tacos with a patio")
    assert (names(patio)[0], "Indoors" in names(patio)) == ("Dear", False)
    assert "outdoor seating unknown" in patio.text


def test_filters_act_before_the_cut_off(ask):
    assert sorted(names(ask("pizza in Mesa"))) == ["Mesa 0", "Mesa 1", "Mesa 2"]


def test_open_now_is_in_the_places_own_time_zone_and_runs_past_midnight(ask):
    reply = ask("diner open now")
    assert names(reply) == ["Night Owl", "Who Knows"]
    assert "hours unknown" in reply.text
    assert names(ask("diner open now in Boston")) == []
    assert len(names(ask("diner open friday at 1am in Boston"))) == 3


def test_a_misspelt_city_in_the_data_joins_the_real_one(ask):
    assert [(pick.place.name, pick.city) for pick in ask("indian").picks] == [("Slip", "Phoenix")]


@pytest.mark.parametrize("city", ["Tucson", "Sedona"])
def test_a_city_without_coverage_is_never_answered_from_another(ask, city):
    reply = ask(f"tacos in {city}")
    assert not reply.picks
    assert f"no data for {city}" in reply.text
    assert "The nearest I cover: " in reply.text


def test_an_uncovered_default_city_is_not_answered_either(talk):
    assert "no data for Narnia" in talk.ask("tacos", city="Narnia").text


def test_two_regions_can_be_searched_at_once(ask):
    assert {pick.city for pick in ask("diner in Boston or Phoenix").picks} == {"Boston", "Phoenix"}


def test_a_name_in_two_states_is_settled_by_the_state_the_last_search_or_a_question(talk, ask):
    assert names(ask("tacos in Glendale CA"))[0].startswith("Californian")
    chat = Chat(talk, Diner.alone("traveller"))
    question = chat.say("tacos in Glendale")
    assert "Which one" in question.text
    assert names(chat.press(question, "AZ"))[0].startswith("Arizonan")
    assert names(chat.say("tacos in Glendale"))[0].startswith("Arizonan")


def test_a_word_that_no_review_holds_gets_no_places(ask):
    reply = ask("khachapuri")
    assert (reply.picks, "No review there mentions “khachapuri”" in reply.text) == ((), True)


def test_a_kosher_deli_that_serves_ham_is_not_offered_as_kosher(home_of):
    praise = ["The best kosher deli in town.", "Great kosher food, every time."]
    pork = ["I had the ham omelette.", "The bacon was crisp.", "Try the clam chowder."]
    others = ["No pork here, of course.", "Their beef bacon is good.", "Lovely mock shrimp."]
    home = home_of(
        [
            place("In Name", *praise, *pork, categories="Delis"),
            place("In Fact", *praise, *others, *pork[:2], categories="Delis"),
        ]
    )
    conversation = Conversation(Guides(home.imported), home.diners)
    assert names(conversation.ask("kosher deli")) == ["In Fact"]
    answer = conversation.ask("is In Name kosher?").text
    assert "2 good, 3 bad" in answer and any(sentence in answer for sentence in pork)
