import csv

import pytest

from bot.conversation import Conversation
from bot.startup import corpus_to_serve
from bot.turn import Diner
from index.guide import Guides
from index.home import Home
from scripts.settings import setting
from tests.corpora import Chat, button, names, place


def test_saving_twice_saves_once(chat):
    answer = chat.say("sushi in Phoenix")
    assert "Saved" in chat.press(answer, "1. Save").text
    assert "already" in chat.press(answer, "1. Save").text
    assert chat.say("/favorites").text.count(names(answer)[0]) == 1


def test_saving_by_number_by_name_and_by_branch(chat):
    second = names(chat.say("gluten free sushi in Phoenix"))[1]
    assert f"Saved {second}" in chat.say("/save 2").text
    assert "Saved Velvet Mackerel" in chat.say("/save velvet makerel").text
    assert "Saved Zippy Pullet" in chat.press(chat.say("/save Zippy Pullet"), "Tempe").text
    assert "can't find" in chat.say("/save Nowhere At All").text
    assert "1. Zippy Pullet, Tempe" in chat.say("/favourites").text


def test_removing_can_be_undone_and_a_mere_likeness_removes_nothing(chat):
    chat.say("/save Velvet Mackerel")
    assert "Which one" in chat.say("/remove velvet makerel").text
    removed = chat.say("/remove velvet")
    assert "No favourites" in chat.say("/favourites").text
    chat.press(removed, "Undo")
    assert "Velvet Mackerel" in chat.say("/favourites").text


def test_a_long_list_is_paged(chat, demo):
    for found in demo.catalogue.places()[:12]:
        chat.conversation.tap(chat.diner, f"save:{found.id}")
    second = chat.press(chat.say("/favourites"), "More")
    assert [line.text[:3] for line in second.lines[1:3]] == ["11.", "12."]


def test_a_button_acts_for_whoever_taps_it(chat, conversation):
    chat.say("/save Velvet Mackerel")
    remove = button(chat.say("/favourites"), "Remove")
    assert "not in your favourites" in conversation.tap(Diner.alone("bob"), remove).text
    assert "Velvet Mackerel" in chat.say("/favourites").text


def test_a_group_sees_neither_favourites_nor_the_private_chats_diet(chat, conversation):
    chat.say("/save Velvet Mackerel")
    chat.say("vegan in Phoenix")
    group = Chat(conversation, Diner(chat.diner.id, "group"))
    for command in ("/favourites", "/recommend", "/remove velvet"):
        assert "private chat" in group.say(command).text
    assert group.say("/find tacos in Phoenix").request.diets == ()


def test_a_place_goes_into_lists_by_name_by_words_and_by_button(chat):
    first, second, third = names(chat.say("sushi in Phoenix"))
    assert "Saved to “Date night”" in chat.say("/save 1 to Date night").text
    chat.say("save the second one to my date night list")
    panel = chat.press(chat.say(third), "Rate, note or list")
    chat.press(panel, "New list")
    assert "Saved to “to go”" in chat.say("to go").text
    assert "Date night: 2 places\nto go: 1 place" in chat.say("/lists").text
    both = chat.press(panel, "Add to Date night")
    assert "“Date night” and “to go”" in both.text
    chat.press(both, "✓ Date night")
    listed = chat.say("/favourites DATE NIGHT").text
    assert (first in listed, second in listed, third in listed) == (True, True, False)


def test_a_name_that_holds_to_is_no_list(home_of):
    home = home_of([place("Farm to Fork", "Good."), place("Farm", "Good.")])
    chat = Chat(Conversation(Guides(home.imported), home.diners))
    assert "Saved Farm to Fork." in chat.say("/save farm to fork").text
    assert (
        "Farm to Fork, Phoenix\nSaved to “Sundays”"
        in chat.say("/save Farm to Fork to Sundays").text
    )


def test_lists_are_renamed_and_deleted_with_undo(chat):
    chat.say("/save Velvet Mackerel to dates")
    chat.say("/save Velvet Mackerel to work")
    assert "already have" in chat.say("/rename dates to Work").text
    assert "1 to 40" in chat.say(f"/rename dates to {'x' * 41}").text
    chat.press(chat.say("/lists dates"), "Rename")
    chat.say("places to go")
    assert "is now “treats”" in chat.say("/rename places to go to treats").text
    deleted = chat.press(chat.say("/lists treats"), "Delete list")
    assert "treats" not in chat.say("/favourites").text
    assert "treats: 1 place" in chat.press(deleted, "Undo").text


def test_undo_brings_back_the_note_and_the_lists_until_it_is_swept(chat, monkeypatch):
    chat.say("/save Velvet Mackerel to dates")
    chat.say("/note velvet mackerel: ask for Kim: she knows")
    chat.press(chat.say("/remove velvet"), "Undo")
    assert "ask for Kim: she knows · in dates" in chat.say("/favourites").text
    chat.say("/remove 1")
    monkeypatch.setattr("db.diners.UNDO_SECONDS", -1)
    chat.conversation.diners.sweep()
    assert chat.conversation.diners.account("ann").everything()["favourite"] == []


def test_a_prompt_takes_only_the_very_next_message(chat):
    chat.say("/note Velvet Mackerel")
    assert "300 characters" in chat.say("x" * 301).text
    assert "Note: window seat" in chat.say("window seat").text
    chat.press(chat.say("/note Velvet Mackerel"), "Cancel")
    assert chat.say("tacos in Phoenix").picks
    assert "Note" not in chat.say("/note Velvet Mackerel: -").text


def test_a_shared_list_is_read_only_hides_notes_and_can_be_revoked(chat, conversation):
    chat.say("/save Velvet Mackerel to dates")
    chat.say("/save Quail O'Clock")
    chat.say("/note Velvet Mackerel: a secret")
    shared = chat.press(chat.say("/lists dates"), "Share")
    link, bob = shared.lines[1].text, Chat(conversation, Diner.alone("bob"))
    bob.say("/diet coeliac")
    seen = bob.say(link)
    assert "1. Velvet Mackerel, Phoenix\n⚠" in seen.text
    assert not any(word in seen.text for word in ("secret", "Quail", "ann"))
    assert [b.label for row in seen.buttons for b in row] == ["1. Details", "1. Save"]
    chat.press(shared, "Stop sharing")
    assert "not shared" in bob.say(link).text
    assert chat.press(chat.say("/lists dates"), "Share").lines[1].text != link


@pytest.mark.parametrize("text", ["=1+1", "+cmd|' /C calc'!A0", "-2", "@SUM(A1)"])
def test_in_a_spreadsheet_a_diners_text_stays_text(chat, text):
    chat.say('/save Cocina Tía Nube to a, "b" c')
    chat.say(f"/note Cocina Tía Nube: {text}")
    chat.say("/rate Cocina Tía Nube 4")
    (file,) = chat.press(chat.say("/favourites"), "Export").files
    (row,) = csv.DictReader(file.content.decode("utf-8-sig").splitlines())
    cells = [row[name] for name in ("name", "lists", "note", "your_stars")]
    assert cells == ["Cocina Tía Nube", 'a, "b" c', f"'{text}", "4"]


def test_plain_words_do_what_the_commands_do(chat):
    first, second, third = names(chat.say("sushi in Phoenix"))
    assert chat.say("save 1 and 3").text.count("Saved") == 2
    assert "Saved to “dates”" in chat.say("add the second one to dates").text
    assert (
        f"{first}, Phoenix\nSaved.\nYou gave it 5★" in chat.say("rate the first one 5 stars").text
    )
    assert f"{second}, Phoenix\nSaved to “dates”.\nNot rated" in chat.say("/rate 2").text
    assert f"Removed {third}" in chat.say("remove the third one from my favourites").text
    assert "Your favourites" in chat.say("show my favourites").text
    assert "Delete your diet" in chat.say("delete my data").text


def test_ratings_by_command_and_by_button(chat):
    first = names(chat.say("sushi in Phoenix"))[0]
    for stars in ("6", "0", "3.5"):
        assert "whole numbers from 1 to 5" in chat.say(f"/rate 1 {stars}").text
    rated = chat.say("/rate 1 4 stars")
    assert f"{first}, Phoenix\nNot saved.\nYou gave it 4★." in rated.text
    chat.press(rated, "2★")
    assert "You gave it 2★." in chat.say("/rate").text
    chat.press(rated, "Clear stars")
    assert "No ratings" in chat.say("/rate").text


def test_the_demo_never_mixes_with_imported_data_but_favourites_outlive_it(demo_home, home_of):
    def chat_in(home):
        return Chat(Conversation(Guides(corpus_to_serve(home)), home.diners))

    chat_in(Home(demo_home, setting("GOODFORK_DATABASE_URL"))).say("/save Velvet Mackerel")
    real = chat_in(home_of([place("Real", "Great sushi.", categories="Sushi Bars")], demo_home))
    answer = real.say("sushi in Phoenix")
    assert (names(answer), "fictional" in answer.text) == (["Real"], False)
    assert "Velvet Mackerel, Phoenix (no longer listed)" in real.say("/favourites").text
    assert "Removed" in real.say("/remove 1").text
