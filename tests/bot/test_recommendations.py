import pytest

from bot.conversation import Conversation
from index.guide import Guides
from tests.corpora import Chat, names, place

SUSHI = "Fresh sashimi and nigiri, and the tuna rolls were wonderful."
SMOKE = "Smoky brisket and ribs, and the pulled pork was wonderful."


def of_kind(name, text, fans, **fields):
    reviews = ({"user_id": f"u{n}", "stars": 5, "text": f"{text} {n}."} for n in fans)
    return place(name, *reviews, categories="", **fields)


@pytest.fixture(scope="module")
def towns(home_of):
    return home_of(
        [
            *(of_kind(f"Fish {n}", SUSHI, range(20)) for n in "ABCDEFGH"),
            *(of_kind(f"Pit {n}", SMOKE, range(20, 40)) for n in "ABCDEFGH"),
            place("Unrated Fish", *[SUSHI] * 20, city="Boston", categories=""),
            place("Unrated Pit", *[SMOKE] * 20, city="Boston", categories=""),
            place("Unrated Bakery", *["Lovely bread."] * 20, city="Boston", categories=""),
        ]
    )


@pytest.fixture
def diner(towns, conversation):
    return Chat(Conversation(Guides(towns.imported), conversation.diners))


def kinds(reply):
    return {name.split()[0] for name in names(reply)}


def test_a_new_diner_picks_a_few_places_that_have_done_nobody_harm(chat):
    chat.say("/diet coeliac")
    picking = chat.say("/recommend in Phoenix")
    assert (picking.picks, "Pick a few" in picking.text) == ((), True)
    pages = [picking]
    while any(b.label == "Others" for b in pages[-1].buttons[-1]):
        pages.append(chat.press(pages[-1], "Others"))
    assert len(pages) > 2 and not any("Velvet Mackerel" in page.text for page in pages)
    chat.press(picking, "Save")
    answer = chat.press(picking, "Now recommend")
    assert [pick.confirmed and not pick.warnings for pick in answer.picks] == [True] * 3
    assert answer.text.count("Because you saved") == 3


@pytest.mark.parametrize("kind", ["Fish", "Pit"])
def test_one_save_is_enough_and_carries_to_a_new_city(diner, kind):
    diner.say(f"/save {kind} A")
    assert kinds(diner.say("/recommend")) == {kind}
    assert kinds(diner.say("somewhere to eat in Phoenix")) == {kind}
    abroad = diner.say("what would I like in Boston?").picks[0]
    assert (abroad.place.name, abroad.because.name) == (f"Unrated {kind}", f"{kind} A")


def test_nothing_saved_rated_or_dismissed_is_recommended(diner):
    diner.say("/save Fish A")
    diner.say("/rate Fish B 3")
    first = diner.say("/recommend")
    dismissed = diner.press(first, "1. Not for me")
    seen = names(diner.say("/recommend"))
    while (page := diner.say("more")).picks:
        seen += names(page)
    assert len(seen) == len(set(seen)) == 13
    assert not {"Fish A", "Fish B", names(first)[0]} & set(seen)
    diner.press(dismissed, "Undo")
    assert names(diner.say("/recommend")) == names(first)


def test_a_disliked_place_is_no_like_even_if_it_is_saved(diner):
    diner.say("/save Fish A")
    diner.say("/rate Fish A 1")
    assert "Pick a few" in diner.say("/recommend in Phoenix").text
    diner.say("/rate Pit A 5")
    answer = diner.say("/recommend")
    assert (kinds(answer), answer.text.count("Because you gave 5 stars to Pit A")) == ({"Pit"}, 3)
    assert all(1 <= pick.expected_stars <= 5 for pick in answer.picks)


def test_saving_between_pages_neither_repeats_nor_skips_a_place(diner):
    first = diner.say("somewhere to eat in Phoenix")
    second = names(diner.press(first, "More"))
    diner.say(f"/save {'Fish' if kinds(first) == {'Pit'} else 'Pit'} H")
    assert names(diner.press(first, "More")) == second


def test_taste_lifts_no_place_over_one_that_meets_the_diet(chat):
    chat.say("/save Jackrabbit Maki Club")
    chat.say("gluten free sushi in Phoenix")
    assert names(chat.say("more"))[-1] == "Jackrabbit Maki Club"


def test_more_like_this_by_button_and_in_words(chat, conversation):
    by_button = chat.press(chat.say("Paper Heron Sushi"), "More like this")
    assert by_button.lines[0].text == "Like Paper Heron Sushi · in Phoenix, AZ"
    assert all("Sushi Bars" in pick.place.categories for pick in by_button.picks)
    assert "Paper Heron Sushi" not in names(by_button)
    assert names(conversation.ask("places similar to Paper Heron")) == names(by_button)
    assert names(chat.say("more like the first one in Tempe"))[0] == "The Wobbly Urchin"


def test_a_diner_of_unknown_taste_who_names_a_food_gets_it(chat):
    chat.say("/recommend in Phoenix")
    reply = chat.say("pizza")
    assert reply.picks and "don't know your taste yet" in reply.text
