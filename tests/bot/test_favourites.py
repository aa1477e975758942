from bot.conversation import Conversation
from bot.startup import corpus_to_serve
from bot.turn import Diner
from index.guide import Guides
from index.home import Home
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


def test_recommendations_say_why_honour_the_diet_and_leave_out_what_is_saved(chat):
    assert "Save a place" in chat.say("/recommend").text
    saved = names(chat.say("gluten free sushi in Phoenix"))[0]
    chat.say("/save 1")
    reply = chat.say("/recommend")
    assert len(reply.picks) == 3
    assert saved not in names(reply)
    assert all(pick.because == saved and pick.confirmed for pick in reply.picks)
    more = chat.say("more")
    assert more.picks[0].because == saved
    assert not {saved, *names(reply)} & set(names(more))


def test_the_demo_never_mixes_with_imported_data_but_favourites_outlive_it(demo_home, home_of):
    def chat_in(home):
        return Chat(Conversation(Guides(corpus_to_serve(home)), home.diners))

    chat_in(Home(demo_home)).say("/save Velvet Mackerel")
    real = chat_in(home_of([place("Real", "Great sushi.", categories="Sushi Bars")], demo_home))
    answer = real.say("sushi in Phoenix")
    assert (names(answer), "fictional" in answer.text) == (["Real"], False)
    assert "Velvet Mackerel, Phoenix (no longer listed)" in real.say("/favourites").text
    assert "Removed" in real.say("/remove 1").text
