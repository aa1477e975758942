"""Telegram's errors, order and pace, and updates that must be neither lost nor applied twice."""

import random
import socket
import threading
import time

import pytest
from telegram.error import InvalidToken

from db.diner_tables import Favourite, Rating, StoredUpdate
from db.errors import DataError
from db.inbox import Inbox
from index.home import Home
from scripts.settings import setting
from tests.bot.bot_api import PATIENCE_SECONDS, TOKEN
from tests.bot.serving import SUSHI, ask, command, eventually


@pytest.fixture
def inbox(conversation):
    return Inbox(conversation.diners.database)


@pytest.fixture
def intercept(conversation, monkeypatch):
    """Run something before each message is heard, and keep a list of what was."""

    def install(before=lambda text: None):
        heard, hear = [], conversation.hear

        def hearing(diner, text):
            before(text)
            heard.append(text)
            return hear(diner, text)

        monkeypatch.setattr(conversation, "hear", hearing)
        return heard

    return install


def test_a_flood_wait_holds_up_its_own_chat_alone(api, start, intercept, inbox, conversation):
    heard = intercept()
    start()
    api.fail_once("sendMessage", 429, "Too Many Requests", retry_after=3600)
    api.say("hi")
    account, soon = conversation.diners.account("telegram:7"), time.time() + 3000
    eventually(lambda: any(stored.busy_until > soon for stored in account.rows(StoredUpdate)))
    api.say("thanks")
    assert ask(api, "/help", user=8)["chat_id"] == 8
    inbox.release_all()
    assert [api.expect("sendMessage")["visible"][:3] for _ in range(2)] == ["Hel", "Any"]
    assert heard.count("hi") == 1


def test_after_an_outage_only_what_is_left_of_a_reply_is_sent(api, start):
    start()
    for _ in range(2):
        api.fail_once("sendPhoto", 502, "Bad Gateway")
    ask(api, "Velvet Mackerel")
    api.expect("sendPhoto")


def test_a_send_that_timed_out_may_have_landed_and_is_not_repeated(api, start):
    start()
    api.stall_once("sendMessage", 5.5)
    assert "Hello" in ask(api, "hi")["visible"]
    assert "Any time" in ask(api, "thanks")["visible"]


def test_a_chat_that_has_blocked_the_bot_is_not_tried_again(api, start):
    start()
    api.fail_once("sendMessage", 403, "Forbidden: bot was blocked by the user")
    api.say("hi")
    assert "Any time" in ask(api, "thanks")["visible"]


@pytest.mark.parametrize("learnt_from", ["an error", "a service message"])
def test_a_group_that_becomes_a_supergroup_keeps_its_place_and_its_talk(api, start, learnt_from):
    start(allowed={-100})
    if learnt_from == "an error":
        api.fail_once("sendMessage", 400, "Bad Request: upgraded", migrate_to_chat_id=-1009)
        assert ask(api, f"/find {SUSHI}", chat=-100)["chat_id"] == -1009
    else:
        ask(api, f"/find {SUSHI}", chat=-100)
        api.push(message=api.message(chat=-100, migrate_to_chat_id=-1009))
    assert "4. " in ask(api, "/find more", chat=-1009)["visible"]


def test_polling_outlasts_errors_and_names_a_rival_but_stops_for_a_bad_token(api, start, caplog):
    api.fail_once("getMe", 502, "Bad Gateway")
    api.fail_once("getUpdates", 409, "Conflict: terminated by other getUpdates request")
    api.fail_once("getUpdates", 502, "Bad Gateway")
    service = start()
    assert "Hello" in ask(api, "hi")["visible"]
    assert "Another instance" in caplog.text
    api.fail_once("getUpdates", 404, "Not Found")
    assert isinstance(service.exception(PATIENCE_SECONDS), InvalidToken)


def test_a_reply_that_meets_a_revoked_token_waits_for_the_next_run(api, start):
    api.fail_once("sendMessage", 401, "Unauthorized")
    api.say("hi")
    assert isinstance(start().exception(PATIENCE_SECONDS), InvalidToken)
    start()
    assert "Hello" in api.expect("sendMessage")["visible"]


def test_a_repeat_is_ignored_though_numbers_may_start_afresh(api, start, inbox):
    start()
    update = api.say("hi")
    api.expect("sendMessage")
    eventually(lambda: api.is_idle and not inbox.count())
    api.push(**update)
    eventually(lambda: api.is_idle)
    api.push(update_id=update["update_id"], message=api.message(text="thanks"))
    assert "Any time" in api.expect("sendMessage")["visible"]


def test_a_slow_answer_keeps_its_diners_order_and_stalls_nobody_else(api, start, intercept):
    released = threading.Event()
    heard = intercept(lambda text: text == "hi" and released.wait(PATIENCE_SECONDS))
    start()
    texts = ["hi", *(f"/unknown{n}" for n in range(10))]
    for text in texts:
        api.say(text)
    assert ask(api, "/help", user=8)["chat_id"] == 8
    released.set()
    assert [api.expect("sendMessage")["chat_id"] for _ in texts] == [7] * len(texts)
    assert heard == ["/help", *texts]


def test_a_flood_is_paced_and_then_refused_while_others_are_served(api, start, monkeypatch, inbox):
    monkeypatch.setattr("bot.telegram.dispatcher.TURNS_A_MINUTE", 2)
    monkeypatch.setattr("bot.telegram.dispatcher.GRACE_SECONDS", 0)
    monkeypatch.setattr("db.inbox.MOST_WAITING", 5)
    for _ in range(6):
        api.say("hi")
    start()
    replies = sorted(api.expect("sendMessage")["visible"][:6] for _ in range(3))
    assert replies == ["Hello!", "Hello!", "That's"]
    assert ask(api, "thanks", user=8)["chat_id"] == 8
    eventually(lambda: inbox.count() == 3)


def test_an_update_that_keeps_failing_expires_changes_nothing_and_blocks_no_other(
    api, start, conversation, monkeypatch, inbox
):
    def fail(*_):
        raise KeyError("a diner's words")

    monkeypatch.setattr("bot.personal.lists.panel", fail)
    start()
    api.say("/save Velvet Mackerel to dates")
    assert "went wrong" in ask(api, "/favourites")["visible"]
    assert "No favourites" in api.expect("sendMessage")["visible"]
    eventually(lambda: not inbox.count())


def test_nothing_is_confirmed_until_it_is_stored(api, start, monkeypatch):
    tries = []

    def disk_full(*_):
        tries.append(1)
        raise DataError("The database failed: disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(Inbox, "add", disk_full)
        start()
        api.say("hi")
        eventually(lambda: len(tries) > 1)
        assert api.confirmed == 0
    assert "Hello" in api.expect("sendMessage")["visible"]


def test_a_stored_update_has_no_name_and_forget_takes_those_that_wait(
    api, start, conversation, intercept, inbox
):
    released = threading.Event()
    heard = intercept(lambda text: text == "hi" and released.wait(PATIENCE_SECONDS))
    start()
    asking, account = ask(api, "/forget"), conversation.diners.account("telegram:7")
    api.say("hi")
    api.tap(asking, "Delete everything")
    last = api.say("/diet halal")
    eventually(lambda: api.confirmed == last["update_id"])
    stored = str(account.everything())
    assert ("halal" in stored, "Annabel" in stored, "annie" in stored) == (True, False, False)
    api.fail_once("editMessageText", 429, "Too Many Requests", retry_after=1)
    released.set()
    api.expect("sendMessage"), api.expect("answerCallbackQuery")
    assert "Deleted" in api.expect("editMessageText")["visible"]
    assert (any(account.everything().values()), heard) == (False, ["/forget", "hi"])


def test_under_load_and_kills_every_save_is_applied_once(api, demo_home, demo):
    """A save is idempotent, so each diner also pages on, which shows any turn that ran twice."""
    chance, diners = random.Random(0), range(100, 140)
    places = [p.name for p in demo.catalogue.places() if p.name != "Zippy Pullet"]
    wanted = {diner: chance.sample(places, 4) for diner in diners}
    rounds = [dict.fromkeys(diners, "somewhere to eat in Phoenix")]
    for number in range(4):
        rounds += [{d: f"/save {wanted[d][number]}" for d in diners}, dict.fromkeys(diners, "more")]
    rounds.append(dict.fromkeys(diners, "/rate 1 5"))
    store = Home(demo_home, setting("GOODFORK_DATABASE_URL")).diners
    for kill in range(6):
        api.polling.clear()
        with command(api, TOKEN, "telegram", "--no-send-limits") as bot:
            try:
                assert api.polling.wait(PATIENCE_SECONDS)
                for texts in rounds[2 * kill : 2 * kill + 2]:
                    for diner, text in texts.items():
                        last = api.say(text, user=diner)
                if kill < 5:
                    time.sleep(chance.uniform(0, 0.6))
                else:
                    eventually(lambda: api.confirmed == last["update_id"])  # noqa: B023
                    eventually(lambda: not Inbox(store.database).count())
            finally:
                bot.kill()
    for diner in diners:
        account = store.account(f"telegram:{diner}")
        assert sorted(row.name for row in account.rows(Favourite)) == sorted(wanted[diner])
        assert '"offset":12,' in account.state(account.diner)
        assert len(account.rows(Rating)) == 1
    replies = [fields["visible"] for _, fields in list(api.calls.queue)]
    assert not [text for text in replies if "already" in text or "went wrong" in text]


def test_a_request_that_a_kill_cuts_short_is_no_call(api):
    with socket.create_connection(("127.0.0.1", api.port)) as bot:
        bot.sendall(f"POST /bot{TOKEN}/sendMessage HTTP/1.1\r\nContent-Length: 9\r\n\r\n".encode())
        bot.shutdown(socket.SHUT_WR)
        assert (bot.recv(1), api.refused) == (b"", [])


def test_two_updates_that_replicas_began_at_once_do_not_wait_for_each_other(inbox):
    rows = [
        StoredUpdate(key=f"k{n}", update_id=n, diner="d", event="", received_at=0, attempts=1)
        for n in (5, 4)
    ]
    inbox.add(rows)
    assert [stored.update_id for stored in inbox.claim(9, until=0)] == [4]
