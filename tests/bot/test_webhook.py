import time
from contextlib import suppress

import httpx
import pytest

from bot.telegram.endpoints import LARGEST_UPDATE, SECRET_HEADER
from db.errors import DataError
from db.inbox import Inbox
from index.home import Home
from scripts.settings import setting
from tests.bot.bot_api import PATIENCE_SECONDS, TOKEN
from tests.bot.serving import SUSHI, command, eventually, free_port

URL = "https://bot.example/telegram"


class Replica:
    def __init__(self, api):
        self.api, self.port = api, free_port()
        url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=url, trust_env=False, timeout=PATIENCE_SECONDS)

    def is_up(self):
        with suppress(httpx.TransportError):
            return self.http.get("/health").is_success

    def post(self, secret=None, **body):
        secret = self.api.webhook["secret_token"] if secret is None else secret
        return self.http.post("/telegram", headers={SECRET_HEADER: secret}, **body).status_code


@pytest.fixture
def replica(api, start):
    served = Replica(api)
    start(webhook_url=URL, port=served.port)
    eventually(served.is_up)
    return served


def test_the_secret_is_always_checked_and_a_bad_body_is_refused(api, replica):
    update = api.say("/save Velvet Mackerel")
    assert replica.http.post("/telegram", json=update).status_code == 403
    assert [replica.post(secret, json=update) for secret in ("", "wrong", TOKEN)] == [403] * 3
    bodies = [b"{", b"[]", b'{"update_id": 1, "message": 7}', b" " * (LARGEST_UPDATE + 1)]
    assert [replica.post(content=body) for body in bodies] == [400, 400, 400, 413]
    assert replica.post(json=api.say("/favourites")) == 200
    assert "No favourites" in api.expect("sendMessage")["visible"]
    assert not api.polling.is_set() and "edited_message" in api.webhook["allowed_updates"]


def test_telegram_hears_of_a_failure_to_store_and_so_does_the_health_check(
    api, replica, monkeypatch
):
    def down(*_):
        raise DataError("The database failed.")

    monkeypatch.setattr(Inbox, "add", down)
    monkeypatch.setattr(Inbox, "count", down)
    assert (replica.post(json=api.say("hi")), replica.is_up()) == (503, False)


def test_metrics_count_updates_and_say_nothing_of_diners(api, replica):
    replica.post(json=api.say(SUSHI, user=424242))
    eventually(lambda: 'updates_total{outcome="answered"} 1.0' in replica.http.get("/metrics").text)
    metrics = replica.http.get("/metrics").text
    assert "goodfork_generation 1.0" in metrics and "goodfork_answer_seconds_count 1.0" in metrics
    assert "gluten" not in metrics


def test_two_replicas_serve_one_diner_in_order_and_once(api, demo_home, demo):
    replicas = [Replica(api), Replica(api)]
    bots = [command(api, TOKEN, "telegram", "--webhook", URL, "--port", r.port) for r in replicas]
    texts = ["somewhere to eat in Phoenix", *["more"] * 6, "/save 1", "/favourites"]
    try:
        for replica in replicas:
            eventually(replica.is_up)
        for number, text in enumerate(texts):
            update = api.say(text)
            # Telegram sends it again, to the other one, as if the first had not answered.
            assert [replicas[(number + n) % 2].post(json=update) for n in (0, 1)] == [200, 200]
        replies = [api.expect("sendMessage")["visible"] for _ in texts]
        inbox = Inbox(Home(demo_home, setting("GOODFORK_DATABASE_URL")).diners.database)
        eventually(lambda: not inbox.count())
    finally:
        for bot in bots:
            bot.terminate()
        logs = [bot.communicate()[1] for bot in bots]
    assert all(f"\n{3 * page + 1}. " in replies[page] for page in range(7))
    assert replies[6].split("\n19. ")[1].split("\n")[0] in replies[-1]
    assert api.calls.empty() and [bot.returncode for bot in bots] == [0, 0]
    assert [len(log.splitlines()) for log in logs] == [1, 1]


def test_a_dead_replicas_update_is_taken_over(api, replica, conversation, monkeypatch):
    inbox, claim = Inbox(conversation.diners.database), Inbox.claim
    with monkeypatch.context() as patch:
        patch.setattr(Inbox, "claim", lambda *_: [])
        replica.post(json=api.say("hi"))
        assert len(claim(inbox, 1, until=time.time() + 0.5)) == 1
    assert "Hello" in api.expect("sendMessage")["visible"]
