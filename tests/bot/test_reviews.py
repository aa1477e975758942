import pytest

from bot.conversation import Conversation
from bot.turn import Diner
from index.guide import Guides
from tests.bot.serving import ask
from tests.corpora import Chat, button, names, place
from tests.reviews import invented

PRAISE = "The vegan tacos were superb, and the soup was perfect."
HARM = "I ordered gluten free tacos and got glutened. I was sick for days."
RUDE = "The soup was vile and the waiter was rude. Never again."


@pytest.fixture
def town(home_of, tmp_path):
    places = [
        place("Cantina", "Fine tacos.", "I loved that the waiter was never rude or slow with us."),
        place("Comal", "I have celiac disease and their gluten free tacos were wonderful.", HARM),
        place("Filler", *invented(300), categories="Thai"),
    ]
    return home_of(places, tmp_path / "home")


@pytest.fixture
def diner(town):
    conversation = Conversation(Guides(town.imported), town.diners)
    return lambda name="ann": Chat(conversation, Diner.alone(name))


@pytest.fixture
def rebuild(town, quick_build):
    return lambda: quick_build(town.imported)


def post(chat, text, label="Post and share"):
    return chat.press(chat.press(chat.say(f"/review Cantina: {text}"), "3★"), label)


def test_a_draft_is_read_corrected_by_taps_and_confirmed(diner):
    ann = diner()
    ann.say("/review Cantina")
    draft = ann.say(PRAISE + " More words." * 60)
    assert "Reads as 5★ (" in draft.text and draft.text.count("★ (") == 2
    assert "Vegan: good" in draft.text and "Food: positive" in draft.text and "thanks" in draft.text
    for label in ("3★", "Vegan: good", "Vegan: good", "Food: positive"):
        ann.press(draft, label)
    posted = ann.press(draft, "Keep it private").text
    assert "3★\nVegan: bad\nFood: negative\nPrivate." in posted
    assert "You gave it 3★" in ann.say("/rate").text


def test_a_grade_in_the_text_comes_before_the_guess(diner):
    draft = diner().say(f"/review Cantina: {PRAISE} 6 out of 10")
    assert "Your grade: 3 of 5" in draft.text and button(draft, "✓ 3★")


def test_an_imported_review_without_stars_takes_its_grade(home_of):
    reviews = [{"text": text, "stars": None} for text in ("Good tacos, 8/10.", "1/2 price tacos.")]
    home = home_of([place("Graded", *reviews)])
    assert Conversation(Guides(home.imported), home.diners).ask("tacos").picks[0].stars == 4


def test_a_stray_grade_or_two_gives_a_place_no_stars(home_of):
    texts = ["Good tacos, 8/10.", *(f"Good tacos, visit {n}." for n in range(9))]
    home = home_of([place("Wordy", *({"text": text, "stars": None} for text in texts))])
    assert Conversation(Guides(home.imported), home.diners).ask("tacos").picks[0].stars is None


def test_others_see_a_shared_review_after_a_build_and_one_confirms_nothing(diner, rebuild):
    def cantina():
        return next(p for p in diner("eve").say("vegan mexican").picks if p.place.name == "Cantina")

    post(diner(), PRAISE)
    post(diner(), f"{PRAISE} Again!")
    post(diner("bob"), PRAISE, "Keep it private")
    assert cantina().evidence[0].diners_good == 0
    rebuild()
    assert (cantina().evidence[0].diners_good, cantina().confirmed) == (1, False)
    assert "A goodfork diner's report:\n“The vegan" in diner("eve").say("vegan mexican").text
    diner("bob").press(diner("bob").say("/review Cantina"), "Show it to others")
    rebuild()
    assert cantina().confirmed and cantina().quotes[-1].by_diner


@pytest.mark.parametrize("ending", ["Delete", "Make it private", "/forget", "operator"])
def test_a_diners_report_of_harm_is_a_warning_until_it_is_withdrawn(diner, rebuild, run, ending):
    ann, eve = diner(), diner("eve")
    posted = post(ann, HARM)
    rebuild()
    assert "⚠ One review reports" in eve.say("is Cantina ok for coeliacs?").text
    assert "Cantina" not in names(eve.say("coeliac mexican"))
    if ending == "operator":
        review_id, _, *listed = run("reviews").split()
        assert "harm" in listed and "ann" not in listed
        assert "hidden" in run("reviews", "--hide", review_id)
        assert "Hidden by the operator" in post(ann, f"{HARM} Edited.").text
    elif ending == "/forget":
        ann.press(ann.say("/forget"), "Delete everything")
    else:
        ann.press(posted, ending)
    assert "sick" not in eve.say("Cantina").text


def test_an_old_button_cannot_share_a_newer_text(diner):
    ann = diner()
    old = ann.say(f"/review Cantina: {PRAISE}")
    ann.say("/review Cantina: Something more private than that.")
    assert "replaced" in ann.press(old, "Post and share").text


def test_an_unhappy_draft_goes_to_support_only_by_a_tap(api, start, town):
    conversation = Conversation(Guides(town.imported), town.diners)
    assert "a person" not in Chat(conversation).say(f"/review Cantina: {RUDE}").text
    start(serving=conversation, support_chat=-500)
    assert "a person" not in ask(api, f"/review Cantina: {PRAISE}")["visible"]
    api.tap(ask(api, f"/review Cantina: {RUDE}"), "Pass it")
    api.expect("answerCallbackQuery")
    letter, told = api.expect("sendMessage"), api.expect("sendMessage")
    assert (letter["chat_id"], RUDE in letter["visible"], told["chat_id"]) == (-500, True, 7)
    draft = ask(api, f"/review Cantina: {RUDE}")
    api.fail_once("sendMessage", 403, "Forbidden: bot was kicked")
    api.tap(draft, "Pass it")
    api.expect("answerCallbackQuery")
    assert "couldn't pass it on" in api.expect("sendMessage")["visible"]


def test_the_prediction_follows_typing(api, start, town):
    start(serving=Conversation(Guides(town.imported), town.diners), support_chat=-500)

    def typed(text):
        api.push(
            inline_query={"id": "1", "from": api.message()["from"], "query": text, "offset": ""}
        )
        answer = api.expect("answerInlineQuery")
        return answer["results"][0]["title"], answer["button"]["text"]

    title, hint = typed("review The soup was superb")
    assert title.startswith("Reads as 5★") and "Glad" in hint
    title, hint = typed("review The soup was vile. The tacos was filthy.")
    assert title.startswith("Reads as 1★") and "to a person" in hint


def mark(chat, number, verdict):
    chat.press(chat.press(chat.say("Comal"), "misread"), f"{number}. {verdict}")


def test_a_correction_counts_once_three_agree_but_harm_waits_for_the_operator(diner, rebuild, run):
    def comal():
        (pick,) = diner("eve").say("is Comal ok for coeliacs?").about
        return pick.evidence[0].good, len(pick.warnings)

    for name in ("ann", "ann", "bob"):
        mark(diner(name), 2, "Not about it")
    assert (rebuild()[1], comal()) == (0, (1, 1))
    for name in ("ann", "bob", "cat"):
        mark(diner(name), 1, "Good")
    mark(diner("cat"), 2, "Not about it")
    assert (rebuild()[1], comal()) == (1, (0, 1))
    lines = run("corrections").splitlines()
    harm, agreed = (
        next(n[:8] for n in lines if word in n) for word in ("clears a warning", "agreed")
    )
    run("corrections", "--accept", harm, "--reject", agreed)
    rebuild()
    assert comal() == (2, 0)


def test_only_the_willing_are_asked_and_only_now_and_then(home_of, quick_build):
    home = home_of([place("Cantina", "The waiter was rude and slow with all of us.")])
    conversation = Conversation(Guides(home.imported), home.diners)
    for name in ("ann", "bob", "cat"):
        chat = Chat(conversation, Diner.alone(name))
        assert "By the way" not in chat.say("mexican").text
        chat.press(chat.say("/improve"), "Yes")
        asked = chat.say("mexican")
        assert "does this speak badly of the service?" in asked.text
        conversation.tap(chat.diner, asked.buttons[-1][1].data)
        assert "By the way" not in chat.say("mexican").text
    assert "0 for, 1 against" in chat.say("how is the service at Cantina?").text
    quick_build(home.imported)
    assert "1 against" not in chat.say("how is the service at Cantina?").text


def test_harm_that_the_diner_marked_is_quoted_and_outlasts_an_edit(diner, rebuild):
    ann, text = diner(), "The soup was superb. " * 40 + "I threw up all nite, vile and awful."
    ann.say("/diet coeliac")
    draft = ann.say(f"/review Cantina: {text}")
    for value in ("not about it", "good", "bad"):
        draft = ann.press(draft, f"Gluten-free: {value}")
    assert "Glad" not in ann.press(draft, "1★").text
    ann.press(ann.press(draft, "Post and share"), "Edit")
    assert (
        "1★\nGluten-free: ⚠ harm" in ann.press(ann.say(text.replace("nite", "night")), "Post").text
    )
    rebuild()
    (pick,) = diner("eve").say("is Cantina ok for coeliacs?").about
    assert pick.warnings[0].text == "I threw up all night, vile and awful."


def test_a_hidden_review_stays_hidden_when_it_is_deleted_and_written_again(diner, run):
    ann = diner()
    posted = post(ann, PRAISE)
    run("reviews", "--hide", run("reviews").split()[0])
    ann.press(posted, "Delete")
    assert "No reviews" in ann.say("/review").text
    assert "Hidden by the operator" in post(ann, PRAISE).text


def test_a_restore_shares_nothing_and_replaces_no_review(diner, run):
    ann, bob = diner(), diner("bob")
    post(ann, "A private note, with my name in it.", "Keep it private")
    shared = post(bob, "Soon to be deleted again.")
    run("backup", "backup.json")
    post(ann, PRAISE)
    bob.press(shared, "Delete")
    run("restore", "backup.json")
    assert [line.strip() for line in run("reviews").splitlines()[1::2]] == [PRAISE]


def test_corrections_outlast_a_touch_up_and_nothing_outlasts_a_new_text(diner):
    ann = diner()
    draft = ann.say(f"/review Cantina: {PRAISE}")
    for label in ("4★", "Vegan: good", "Food: positive"):
        ann.press(draft, label)
    ann.press(ann.press(draft, "Keep it private"), "Edit")
    touched = ann.say(f"{PRAISE} We sat by the door.")
    assert button(touched, "✓ 4★") and button(touched, "Vegan: bad")
    assert button(touched, "Food: negative")
    assert button(ann.say(f"/review Cantina: {RUDE}"), "✓ 1★")
    assert "⚠" in ann.say(f"/review Cantina: {HARM}").text
    assert "⚠" not in ann.say("/review Cantina: Sorry, wrong place. The soup was superb.").text
    post(ann, HARM)
    assert "place of your report of harm" in ann.say(f"/review Cantina: {PRAISE}").text


def test_a_review_waits_while_the_diner_says_which_branch(home_of):
    home = home_of([place("Zorbano", "Fine.", business_id=n) for n in "ab"])
    chat = Chat(Conversation(Guides(home.imported), home.diners))
    assert PRAISE in chat.press(chat.say(f"/review Zorbano: {PRAISE}"), "Zorbano").text


def test_plain_words_open_a_review_or_back_out_and_deleting_one_names_its_rating(diner):
    ann = diner()
    assert "Send your review" in ann.say("I want to write a review of Cantina").text
    assert "Nothing has changed" in ann.say("actually, never mind").text
    post(ann, PRAISE)
    deleted = ann.press(ann.say("delete my review of Cantina"), "Delete")
    assert "rating of 3★ stays" in deleted.text
