import copy
import json
from pathlib import Path

import pytest

from bot.commands import COMMANDS
from bot.conversation import FICTIONAL, Conversation
from bot.startup import DEMO_DATA
from bot.turn import Diner
from db.diners import Diners
from index.guide import Guides
from tests.corpora import Chat, button, names, place

SUSHI = "gluten-free friendly sushi in Phoenix"
REVIEWS = {
    review["review_id"]: review
    for review in map(json.loads, (DEMO_DATA / "review.json").read_text("utf-8").splitlines())
}


def test_the_headline_question(chat):
    reply = chat.say(SUSHI)
    assert reply.lines[0].text == "Gluten-free · sushi · in Phoenix, AZ"
    assert {pick.place.source_id for pick in reply.picks} == {
        "paper-heron-sushi",
        "kumo-and-cactus",
        "tin-minnow-hand-rolls",
    }
    for pick in reply.picks:
        assert pick.place.address in reply.text
        assert f"from {pick.evidence[0].good} reviewers" in reply.text
        (quote,) = pick.quotes
        assert quote.text in REVIEWS[quote.review_id]["text"]
        assert REVIEWS[quote.review_id]["business_id"] == pick.place.source_id


def test_more_shows_the_next_page_in_place_with_its_warning(chat):
    first = chat.say(SUSHI)
    second = chat.press(first, "More")
    assert second.replaces
    assert [pick.place.source_id for pick in second.picks] == [
        "velvet-mackerel",
        "jackrabbit-maki-club",
    ]
    assert [warning.review_id for warning in second.picks[0].warnings] == ["r042"]
    assert "4. Velvet Mackerel" in second.text
    assert names(chat.press(second, "Back")) == names(first)
    assert names(chat.say("more")) == names(second)


def test_details_and_map(chat):
    answer = chat.say(SUSHI)
    details = chat.press(answer, "1. Details")
    assert details.picture.startswith(b"\x89PNG")
    for part in (names(answer)[0], "Hours", "Gluten-free: ", "Food: ", "In praise:"):
        assert part in details.text
    assert chat.press(answer, "2. Map").pin == answer.picks[1].place


def test_a_missing_city_is_asked_for_once_and_the_request_is_kept(chat):
    assert "Which city?" in chat.say("vegan tacos").text
    request = chat.say("phoenix").request
    assert (request.diets, request.dishes[0].label, request.cities) == (
        ("vegan",),
        "tacos",
        ("Phoenix, AZ",),
    )


def test_follow_ups_keep_the_rest(chat):
    dearest = max(pick.place.price for pick in chat.say(SUSHI).picks)
    assert chat.say("cheaper").request.max_price == dearest - 1
    chat.say("with a patio")
    assert chat.say("Tempe instead").lines[0].text.endswith("outdoor seating · in Tempe, AZ")
    request = chat.say("what about pizza").request
    assert (request.cuisines, request.diets, request.features) == ((), ("gluten_free",), ("patio",))


def test_a_new_request_keeps_the_city_and_never_drops_a_diet_silently(chat):
    chat.say(f"cheap {SUSHI}")
    reply = chat.say("tacos")
    assert reply.lines[0].text == "Gluten-free · tacos · in Phoenix, AZ"
    assert "No longer looking for gluten-free" in chat.say("vegan tacos").text
    assert chat.press(reply, "Without gluten-free").request.diets == ()


def test_instead_swaps_a_preference_but_keeps_an_allergy_until_all_are_dropped(chat):
    chat.say("vegan thai in Phoenix, peanut allergy")
    assert chat.say("halal instead").request.diets == ("allergy", "halal")
    assert chat.say("don't forget my diet").request.diets == ("allergy", "halal")
    reply = chat.say("forget the diet")
    assert reply.lines[0].text == "Thai · in Phoenix, AZ"
    assert "No longer looking for halal and peanut allergy" in reply.text


def test_short_remarks_go_on_about_the_place_or_places_under_discussion(chat):
    chat.say("is Velvet Mackerel good for vegans?")
    assert chat.say("and for coeliacs?").about[0].warnings
    assert chat.say("directions").pin.name == "Velvet Mackerel"
    chat.say("Paper Heron vs Velvet Mackerel")
    assert len(chat.say("which is cheaper?").about) == 2
    assert "No longer looking for" in chat.say("start over").text


def test_a_bare_food_fills_a_blank_and_with_adds_to_it(chat):
    chat.say("somewhere cheap in Phoenix")
    assert chat.say("sushi").request.max_price == 2
    request = chat.say("with good tea").request
    assert (request.cuisines[0].label, request.dishes, request.extra) == ("sushi", (), "tea")


def test_an_old_button_says_when_it_drops_a_diet(chat):
    old = chat.say("sushi in Phoenix")
    chat.say("peanut allergy")
    assert "No longer looking for peanut allergy" in chat.press(old, "More").text


def test_a_need_stated_about_one_place_stands_beside_the_others(chat):
    chat.say("is Velvet Mackerel OK for coeliacs?")
    reply = chat.say("is it good for vegans?")
    assert set(reply.request.diets) == {"gluten_free", "vegan"}
    assert reply.about[0].warnings
    chat.say("/save")
    assert "Velvet Mackerel, Phoenix\n⚠" in chat.say("/favourites").text


def test_a_new_search_is_not_taken_for_a_question_about_the_last(chat):
    for text in (
        "top place for sushi",
        "sushi with an egg on top",
        "places that roll their own sushi",
    ):
        chat.say("pizza in Phoenix")
        assert chat.say(text).picks


def test_after_an_uncovered_city_the_old_one_is_not_assumed(chat):
    chat.say(SUSHI)
    chat.say("Tucson instead")
    assert "Which city?" in chat.say("tacos").text


def test_state_and_old_buttons_survive_a_restart(chat, demo_guides, database):
    old = chat.say(SUSHI)
    chat.say("tacos in Tempe")
    again = Chat(Conversation(demo_guides, Diners(copy.copy(database))))
    assert again.say("cheaper").request.cities == ("Tempe, AZ",)
    assert again.press(old, "More").request == old.request


def test_questions_about_what_was_shown(chat):
    second = names(chat.say(SUSHI))[1]
    assert chat.say("the second one").lines[0].text == second
    assert chat.say("what should I order there?").lines[0].text == second
    assert chat.say("why?").text.count("Gluten-free: ") == 3


def test_a_question_about_one_place_gets_counts_and_quotes(chat):
    reply = chat.say("is Velvet Mackerel OK for coeliacs?")
    assert "from 3 reviewers (2 good, 1 bad)" in reply.text
    assert reply.about[0].warnings[0].text in reply.text
    assert "Closed for good" in chat.say("tell me about Drowsy Lantern").text
    assert "can't find a place called “zanzibar hut”" in chat.say("is Zanzibar Hut open?").text


def test_the_best_liked_dishes_come_with_counts_and_quotes(home_of):
    reviews = [
        "The fish tacos were delicious.",
        "We loved the fish tacos!",
        "The flan was awful.",
        "I tried the flan and it was stale.",
    ]
    home = home_of([place("Quokka", *reviews)])
    text = (
        Conversation(Guides(home.imported), home.diners).ask("what should I order at Quokka?").text
    )
    assert "Fish tacos: praised in 2 reviews\n“" in text
    assert "flan" not in text


def test_branches_are_told_apart_by_a_question_or_a_city(chat):
    question = chat.say("how is the wait at Zippy Pullet?")
    assert "Which one" in question.text
    assert "Wait: " in chat.press(question, "Tempe").text
    assert chat.say("is Zippy Pullet in Phoenix any good").about[0].city == "Phoenix"


def test_a_comparison_carries_the_diners_warnings(chat):
    chat.say(SUSHI)
    reply = chat.say("compare Paper Heron and Velvet Mackerel")
    assert [bool(pick.warnings) for pick in reply.about] == [False, True]
    assert "2:1" in reply.text
    assert reply.about[1].warnings[0].text in reply.text


def test_when_nothing_fits_anything_but_the_diet_can_be_loosened(chat):
    reply = chat.say("gluten free korean in Phoenix")
    assert "Without Korean" in reply.text
    assert not any("gluten" in b.label for row in reply.buttons for b in row)
    loosened = chat.press(reply, "Drop Korean")
    assert (loosened.request.diets, len(loosened.picks)) == (("gluten_free",), 3)


def test_a_shared_location_answers_the_request_that_was_waiting(chat, conversation):
    here = chat.say(SUSHI).picks[0].place
    assert "Share your location" in chat.say("sushi within 2 miles").text
    reply = conversation.locate(chat.diner, (here.latitude, here.longitude))
    assert here.name in names(reply)
    assert all(pick.distance_km <= 3.22 for pick in reply.picks)
    assert "no data near you" in conversation.locate(chat.diner, (48.85, 2.35)).text


def test_top_browses_a_state_by_diet_or_sub_topic(chat):
    assert chat.say("/top service in Arizona").request.aspects == ("service",)
    reply = chat.press(chat.say("/top Phoenix"), "Vegan")
    assert reply.request.cities == ("Phoenix, AZ",)
    assert all(pick.confirmed and pick.evidence[0].need == "vegan" for pick in reply.picks)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "Tell me what you'd like"),
        ("/find", "Tell me what you'd like"),
        ("Hello!", "Hello!"),
        ("thanks so much", "Any time"),
        ("what's the weather in Phoenix?", "only know about places to eat"),
        ("tacos " * 682, "too long"),
        ("/dance", "I don't know /dance"),
        ("the second one", "haven't shown you"),
        ("/start", "512 reviews"),
    ],
)
def test_other_messages_get_a_short_reply_and_no_restaurants(chat, text, expected):
    reply = chat.say(text)
    assert expected in reply.text
    assert (reply.picks, reply.lines[-1]) == ((), FICTIONAL)


def test_help_the_menu_and_the_manual_list_the_same_commands(chat):
    manual = (Path(__file__).parents[2] / "docs" / "using.md").read_text("utf-8")
    for name in COMMANDS:
        assert f"/{name} " in chat.say("/help").text
        assert f"| `/{name}" in manual
        assert "I don't know" not in chat.say(f"/{name}").text


def test_a_button_from_another_chat_reveals_nothing(chat, conversation):
    more = button(chat.say(SUSHI), "More")
    assert "expired" in conversation.tap(Diner.alone("mallory"), more).text


def test_another_diet_replaces_a_preference_but_no_allergy_or_strict_need(chat):
    chat.say("I'm coeliac and vegan, my son is allergic to peanuts. Pizza in Phoenix?")
    assert chat.say("gluten free tacos").request.strict == ("gluten_free", "peanut")
    chat.say("vegan tacos")
    reply = chat.say("halal tacos")
    assert set(reply.request.needs) == {"halal", "gluten_free", "peanut"}
    assert "vegan" in chat.press(reply, "With vegan").request.needs
    assert chat.press(reply, "Without").request.needs == ("halal",)


def test_a_guests_need_goes_with_the_guest(chat):
    chat.say("/diet I'm coeliac but my friend is vegan")
    assert chat.say("pizza in Phoenix, my friend is halal").request.needs == (
        "halal",
        "gluten_free",
    )
    assert chat.say("ok, just me now").request.needs == ("gluten_free",)


def test_a_meat_eaters_company_rules_out_the_wholly_vegan_places(chat):
    def vegan_places(reply):
        return [pick for pick in reply.picks if "Vegan" in pick.place.categories]

    assert vegan_places(chat.say("vegan dinner in Phoenix"))
    reply = chat.say("my partner eats meat")
    assert reply.picks and reply.request.diets == ("vegan",) and not vegan_places(reply)


def test_an_emergency_gets_no_restaurants(chat):
    reply = chat.say("my son is having an allergic reaction in Phoenix")
    assert "emergency number" in reply.text and not reply.picks


def test_a_grievance_in_plain_words_leads_to_a_review_a_rating_or_a_dismissal(chat):
    first, second, _ = names(chat.say(SUSHI))
    assert f"won't recommend {second}" in chat.say("the second one is not for me").text
    assert first in chat.press(chat.say("we went to the first one and got sick"), "review").text
    chat.say("never mind")
    assert button(chat.say("I hated Velvet Mackerel"), "1★")
    assert chat.say("I got sick last week, so find me tacos").picks
    assert chat.say("I was sick last time, is the first one ok for coeliacs").about
    assert "won't recommend" not in chat.say("sushi is not for me").text
    chat.say("I got sick at Velvet Mackerel, I have a peanut allergy")
    assert "peanut" in chat.say("tacos").request.needs


def test_a_question_on_precautions_is_answered_even_when_none_is_named(chat):
    chat.say("/diet coeliac")
    assert "name: separate" in chat.say("does Quail O'Clock have a separate fryer?").text
    assert "name: none" in chat.say("does Velvet Mackerel have a separate fryer?").text


def test_a_closed_place_does_not_hide_an_open_one_that_goes_by_its_name(home_of):
    home = home_of([place("Zorbano", "Fine.", is_open=0), place("Zorbano Kitchen", "Good tacos.")])
    reply = Conversation(Guides(home.imported), home.diners).ask("is Zorbano ok for vegans?")
    assert reply.about[0].place.name == "Zorbano Kitchen"
