import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.commands import COMMANDS
from bot.conversation import Conversation
from bot.reply import Line, Style
from bot.telegram.markup import messages
from index.guide import Guides
from tests.bot.bot_api import PATIENCE_SECONDS, TOKEN, visible
from tests.bot.serving import SUSHI, ask, command
from tests.corpora import place


def test_a_save_survives_a_kill_and_the_token_reaches_no_log(api, demo_home):
    with command(api) as bot:
        try:
            api.fail_once("sendMessage", 400, f"Bad Request: an error that repeats {TOKEN}")
            assert "went wrong" in ask(api, "/start")["visible"]
            answer = ask(api, SUSHI)
            api.tap(answer, "1. Save")
            toast = api.expect("answerCallbackQuery")["text"]
        finally:
            bot.kill()
        log = bot.stderr.read()
    assert ("[token]" in log, TOKEN in log, "gluten" in log) == (True, False, False)
    assert api.commands == list(COMMANDS)
    name = answer["visible"].split("1. ")[1].split("\n")[0]
    assert toast.startswith(f"Saved {name}") and "fictional" in toast

    with command(api, TOKEN, "telegram") as bot:
        try:
            api.say("/favourites")
            # The toast comes again if the kill came before its update was dropped.
            while (call := api.calls.get(timeout=PATIENCE_SECONDS))[0] != "sendMessage":
                assert "Saved" in call[1]["text"]
        finally:
            bot.terminate()
        assert bot.wait() == 0
    assert f"1. {name}" in call[1]["visible"]


@pytest.mark.parametrize("token", ["999:wrong-secret", "999:wrong secret\n/"])
def test_a_bad_token_is_one_line_that_does_not_repeat_it(api, demo_home, token):
    with command(api, token) as bot:
        (line,) = bot.stderr.read().splitlines()
    assert (bot.returncode, "TELEGRAM_BOT_TOKEN" in line, "secret" in line) == (1, True, False)


def test_an_unreachable_telegram_is_one_line(api, demo_home):
    api.close()
    with command(api) as bot:
        (line,) = bot.stderr.read().splitlines()
    assert "could not be reached" in line


def test_imported_data_is_not_served_to_everyone_by_default(api, home_of, tmp_path):
    home_of([place("Real", "Great tacos.")], tmp_path / "home")
    with command(api) as bot:
        assert "--allow" in bot.stderr.read()
    assert (bot.returncode, api.polling.is_set()) == (1, False)


def test_a_stranger_is_told_their_id_and_nothing_else(api, start):
    start(allowed={7, -100})
    answer = ask(api, SUSHI)
    assert "Your id is 8." in ask(api, SUSHI, user=8)["visible"]
    api.tap(answer | {"message": api.message(8)}, "1. Details", user=8)
    assert "Your id is 8" in api.expect("answerCallbackQuery")["text"]
    api.push(inline_query={"id": "1", "from": api.message(8)["from"], "query": SUSHI, "offset": ""})
    assert api.expect("answerInlineQuery")["results"] == []
    assert "This chat's id is -200" in ask(api, f"/find {SUSHI}", user=8, chat=-200)["visible"]
    assert "1. " in ask(api, f"/find {SUSHI}", user=8, chat=-100)["visible"]


def test_more_edits_the_message_and_a_double_tap_is_harmless(api, start):
    start()
    answer = ask(api, SUSHI)
    api.tap(answer, "More")
    api.tap(answer, "More")
    api.expect("answerCallbackQuery")
    edit = api.expect("editMessageText")
    assert (edit["message_id"], "4. " in edit["visible"]) == (answer["message"]["message_id"], True)
    api.expect("answerCallbackQuery")
    assert "Hello" in ask(api, "hi")["visible"]


def test_details_come_with_a_chart_and_the_map_is_a_venue(api, start):
    start()
    answer = ask(api, SUSHI)
    api.tap(answer, "1. Details")
    api.expect("answerCallbackQuery")
    assert "In praise" in api.expect("sendMessage")["visible"]
    photo = api.expect("sendPhoto")
    assert photo["photo"].startswith(b"\x89PNG") and "fictional" in photo["visible"]
    api.tap(answer, "1. Map")
    api.expect("answerCallbackQuery")
    venue = api.expect("sendVenue")
    assert f"1. {venue['title']}" in answer["visible"] and "fictional" in venue["address"]


def test_odd_messages(api, start):
    start()
    sticker = {"file_id": "a", "file_unique_id": "a", "type": "regular", "width": 1, "height": 1}
    api.push(message=api.message(sticker=sticker | {"is_animated": False, "is_video": False}))
    assert "only read text" in api.expect("sendMessage")["visible"]
    assert "too long" in ask(api, "<" * 4096)["visible"]
    api.say("/find@another_bot tacos", chat=-100)
    api.say("just chatting", chat=-100)
    assert "Ask in your own words" in ask(api, "/help@Goodfork_Bot", chat=-100)["visible"]
    api.push(message=api.message(location={"latitude": 33.48, "longitude": -112.07}))
    assert " km)" in api.expect("sendMessage")["visible"]


def test_a_flood_wait_is_sat_out_and_a_stale_tap_still_does_its_work(api, start):
    start()
    api.fail_once("sendMessage", 429, "Too Many Requests", retry_after=1)
    answer = ask(api, SUSHI)
    api.fail_once("answerCallbackQuery", 400, "Bad Request: query is too old")
    api.tap(answer, "1. Save")
    assert "Saved" in api.expect("sendMessage")["visible"]


def test_inline_results_use_the_diners_city_but_not_their_diet(api, start):
    start()

    def inline(text):
        api.push(
            inline_query={"id": "1", "from": api.message()["from"], "query": text, "offset": ""}
        )
        return api.expect("answerInlineQuery")

    assert inline("sushi")["button"]["text"] == "Which city?"
    ask(api, "vegan in Phoenix")
    answer = inline("gluten free sushi")
    texts = [result["visible"] for result in answer["results"]]
    assert answer["is_personal"] and len(texts) == 5
    assert all("fictional" in text and "Vegan:" not in text for text in texts)
    assert sum("⚠" in text for text in texts) == 1


def test_markup_in_names_and_reviews_stays_text(api, start, home_of):
    home = home_of(
        [place("<b>Tom & Jerry", "Great tacos <a href='x'>here</a> &amp; more.", business_id="t")]
    )
    start(serving=Conversation(Guides(home.imported), home.diners))
    shown = ask(api, "tacos")["visible"]
    assert "1. <b>Tom & Jerry" in shown and "<a href='x'>here</a> &amp; more" in shown


@given(
    st.lists(
        st.tuples(st.text('<>&"a😀', min_size=1), st.integers(1, 90), st.sampled_from(Style)),
        max_size=130,
    )
)
def test_any_lines_become_messages_that_telegram_accepts_with_nothing_lost(parts):
    lines = [Line((text * times)[:2000], style) for text, times, style in parts]
    shown = [visible(message, 4096) for message in messages(lines)]
    assert "\n".join(shown) == "\n".join(line.text for line in lines)


def test_a_corrected_question_is_asked_again_but_no_command_is_run_twice(api, start):
    start()
    api.push(edited_message=api.message(text="/save Velvet Mackerel", edit_date=2))
    api.push(edited_message=api.message(text="Save Velvet Mackerel", edit_date=2))
    api.push(edited_message=api.message(text="last week's tacos", edit_date=10**6))
    api.push(edited_message=api.message(text=SUSHI, edit_date=2))
    assert "Gluten-free · sushi" in api.expect("sendMessage")["visible"]
    assert "No favourites" in ask(api, "/favourites")["visible"]


def test_a_live_location_moves_the_diner_without_a_word(api, start):
    start()
    api.push(message=api.message(location={"latitude": 33.48, "longitude": -112.07}))
    api.expect("sendMessage")
    api.push(edited_message=api.message(location={"latitude": 51.5, "longitude": 0}, edit_date=9))
    assert "no data near you" in ask(api, "pizza near me")["visible"]


def test_an_anonymous_admin_is_answered_and_nothing_is_kept(api, start, conversation):
    start()
    admin = {"user": 1087968824, "chat": -100}
    assert "reply_markup" not in ask(api, f"/find {SUSHI}", **admin)
    assert "no memory" in ask(api, "/save Velvet Mackerel", **admin)["visible"]
    kept = conversation.diners.account("telegram:1087968824").everything()
    assert not kept["thread"] + kept["favourite"] + kept["past_search"]


def test_a_list_is_shared_by_a_real_link_and_exported_as_a_file(api, start):
    start()
    ask(api, "/save Velvet Mackerel to dates")
    listed = ask(api, "/lists dates")
    api.tap(listed, "Share")
    api.expect("answerCallbackQuery")
    (payload,) = re.findall(
        r"https://t.me/goodfork_bot\?start=([\w-]{1,64})\s", api.expect("sendMessage")["visible"]
    )
    assert "1. Velvet Mackerel" in ask(api, f"/start {payload}", user=8)["visible"]
    ask(api, "/export dates")
    assert b"Velvet Mackerel" in api.expect("sendDocument")["document"]


def test_together_tells_only_the_joiner_their_diet_and_ends_in_a_poll(api, start, home_of):
    home = home_of([place("<b>Tom & Jerry", "Wonderful vegan tacos.", business_id="t")])
    start(serving=Conversation(Guides(home.imported), home.diners))
    ask(api, "/diet vegan")
    invitation = ask(api, "/together", chat=-100)
    api.tap(invitation, "Join")
    assert "vegan" in api.expect("answerCallbackQuery")["text"]
    assert "vegan" not in api.expect("editMessageText")["visible"]
    api.fail_once("answerCallbackQuery", 400, "Bad Request: query is too old")
    api.tap(invitation, "Join", user=8)
    assert "so far: 2" in api.expect("editMessageText")["visible"]
    api.tap(invitation, "Find")
    api.expect("answerCallbackQuery")
    assert "For the 2 of you" in api.expect("sendMessage")["visible"]
    assert api.expect("sendPoll")["choices"] == ["1. <b>Tom & Jerry", "None of these"]
