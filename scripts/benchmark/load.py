"""Hold a steady load on `goodfork telegram` through a Bot API on loopback, and time each answer.

Give it a copy of a home, and none that is being served: it would answer real diners' updates.
"""

import argparse
import asyncio
import itertools
import os
import random
import sys
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from statistics import median, quantiles
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from bot.listening import listener_on
from bot.startup import corpus_to_serve
from db.diner_tables import Favourite
from db.inbox import Inbox
from index.guide import Guides
from scripts.benchmark.turns import DIETS, FOODS, MOODS, script
from scripts.settings import open_home

# Above any real id, which has at most 52 bits.
FIRST_DINER = 2**53
PATIENCE_SECONDS = 60
ME = {"id": 1, "is_bot": True, "first_name": "goodfork", "username": "goodfork_bot"}
Json = dict[str, Any]


class LoopbackApi:
    """Just enough of the Bot API. A message's time ends with the first reply to it."""

    def __init__(self) -> None:
        self.is_polled, self._arrival = asyncio.Event(), asyncio.Event()
        self._updates: list[Json] = []
        self._numbers = itertools.count(random.randrange(2**30))
        self.unanswered: defaultdict[int, deque[float]] = defaultdict(deque)
        self.seconds: list[float] = []
        self.replies: list[str] = []

    def say(self, diner: int, text: str) -> None:
        sender, number = {"id": diner, "is_bot": False, "first_name": "x"}, next(self._numbers)
        message = _message(diner) | {"message_id": number, "from": sender, "text": text}
        self._updates.append({"update_id": number, "message": message})
        self.unanswered[diner].append(time.perf_counter())
        self._arrival.set()

    async def respond(self, request: Request) -> JSONResponse:
        method, body = request.path_params["method"], await request.body()
        fields = QueryParams(b"" if method == "sendPhoto" else body)
        result: object = ME if method == "getMe" else _message(1) if "send" in method else True
        if method == "getUpdates":
            self.is_polled.set()
            offset = int(fields.get("offset", 0))
            self._updates = [update for update in self._updates if update["update_id"] >= offset]
            if not self._updates:
                self._arrival.clear()
                await asyncio.wait([asyncio.create_task(self._arrival.wait())], timeout=1)
            result = self._updates[:100]
        elif method == "sendMessage" and (waiting := self.unanswered[int(fields["chat_id"])]):
            self.seconds.append(time.perf_counter() - waiting.popleft())
            self.replies.append(fields["text"])
        return JSONResponse({"ok": True, "result": result})


def _message(chat: int) -> Json:
    return {"message_id": 1, "date": 1, "chat": {"id": chat, "type": "private"}}


def talk(chance: random.Random, cities: list[str]) -> Iterator[str]:
    """The turn benchmark's conversations, joined at any of their searches."""
    while True:
        topics = (chance.choice(options) for options in (FOODS, DIETS, MOODS, cities))
        yield from list(script(*topics).values())[chance.choice((0, 1, 2, 4)) :]


async def hold(api: LoopbackApi, args: argparse.Namespace, cities: list[str]) -> int:
    """Messages come at random moments. Returns how many were sent."""
    chance = random.Random(0)
    diners = {FIRST_DINER + n: talk(chance, cities) for n in range(args.diners)}
    moments = sorted(chance.uniform(0, args.seconds) for _ in range(args.rate * args.seconds))
    began = time.perf_counter()
    for moment, diner in zip(moments, chance.choices(list(diners), k=len(moments)), strict=True):
        await asyncio.sleep(began + moment - time.perf_counter())
        api.say(diner, next(diners[diner]))
    while (
        any(api.unanswered.values())
        and time.perf_counter() < began + args.seconds + PATIENCE_SECONDS
    ):
        await asyncio.sleep(0.1)
    return len(moments)


async def measure(args: argparse.Namespace) -> None:
    home, api = open_home(), LoopbackApi()
    cities = [city.key for city, _ in Guides(corpus_to_serve(home)).current().covered_cities()[:4]]
    if Inbox(home.diners.database).count():
        sys.exit("Real updates are waiting in this home's database. Use a copy of it.")
    listener = listener_on("127.0.0.1", 0)
    app = Starlette(routes=[Route("/{token}/{method}", api.respond, methods=["POST"])])
    server = uvicorn.Server(uvicorn.Config(app, log_level="critical"))
    serving = asyncio.create_task(server.serve([listener]))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/bot"
    settings = {"TELEGRAM_BOT_TOKEN": "1:loopback", "GOODFORK_TELEGRAM_URL": url}
    command = ["-m", "scripts.cli", "telegram", "--public", "--no-send-limits"]
    bot = await asyncio.create_subprocess_exec(sys.executable, *command, env=os.environ | settings)
    accounts = [home.diners.account(f"telegram:{FIRST_DINER + n}") for n in range(args.diners)]
    try:
        await asyncio.wait_for(api.is_polled.wait(), PATIENCE_SECONDS)
        sent = await hold(api, args, cities)
        stored = sum(len(account.rows(Favourite)) for account in accounts)
    finally:
        bot.terminate()
        await bot.wait()
        server.should_exit = True
        await serving
        for account in accounts:
            account.forget()
    saved = sum(reply.startswith("Saved") for reply in api.replies)
    percentiles = quantiles(api.seconds, n=100)
    print(
        f"Sent {sent}; answered {len(api.seconds)}; "
        f"errors {sum('went wrong' in reply for reply in api.replies)}; "
        f"saves confirmed {saved}, stored {stored}; "
        f"median {1000 * median(api.seconds):.0f} ms; p95 {1000 * percentiles[94]:.0f} ms; "
        f"p99 {1000 * percentiles[98]:.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("diners", 500), ("rate", 50), ("seconds", 60)):
        parser.add_argument(f"--{name}", type=int, default=default)
    asyncio.run(measure(parser.parse_args()))


if __name__ == "__main__":
    main()
