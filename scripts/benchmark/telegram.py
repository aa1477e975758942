"""Time `goodfork telegram`, from a message to its first reply: one at a time, and under load."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from db.diner_tables import Favourite
from scripts.benchmark.loopback import LoopbackApi
from scripts.benchmark.product import Product, megabytes
from scripts.benchmark.results import TELEGRAM, Results, median_and_p95
from scripts.benchmark.workload import DRAFT, FIRST_IN_A_REGION, SEARCHES, START_UP, Workload

DINERS, MESSAGES_A_SECOND, SECONDS = 500, 50, 60
PATIENCE_SECONDS = 600
# The rest of a reply, such as its chart, must not be taken for the start of the next.
PAUSE_SECONDS = 0.03
LONGEST_INLINE_QUERY = 256


async def time_turns(product: Product, workload: Workload, results: Results) -> None:
    rounds = list(workload)
    async with _serving(product, workload, results) as api:
        for diner, round_ in enumerate(rounds, 1):
            for feature, text in round_.turns.items():
                with results.timing(feature, TELEGRAM):
                    await api.say(diner, text)
                await asyncio.sleep(PAUSE_SECONDS)
            with results.timing(DRAFT, TELEGRAM):
                await api.type_inline(diner, f"review {round_.review}"[:LONGEST_INLINE_QUERY])


async def hold_load(product: Product, workload: Workload, results: Results) -> None:
    """Messages come at random moments, whether or not those before them have been answered."""
    chance = random.Random(0)
    seconds: list[float] = []
    talks = {diner: _talk(workload, chance) for diner in range(1, DINERS + 1)}
    senders = chance.choices(list(talks), k=MESSAGES_A_SECOND * SECONDS)
    moments = sorted(chance.uniform(0, SECONDS) for _ in senders)
    texts = [next(talks[diner]) for diner in senders]

    async def send(moment: float, diner: int, text: str) -> str:
        await asyncio.sleep(moment)
        began = time.perf_counter()
        reply = await api.say(diner, text)
        seconds.append(time.perf_counter() - began)
        return reply

    async with _serving(product, workload, results) as api:
        replies = await asyncio.gather(*map(send, moments, senders, texts))
        accounts = (product.home.diners.account(f"telegram:{diner}") for diner in talks)
        stored = sum(len(account.rows(Favourite)) for account in accounts)
    results.figures["Under load"] = (
        f"{median_and_p95(seconds)} ms; answered {len(replies):,}; "
        f"errors {sum('went wrong' in reply for reply in replies)}; "
        f"saves confirmed {sum(reply.startswith('Saved') for reply in replies)}, stored {stored}"
    )


def _talk(workload: Workload, chance: random.Random) -> Iterator[str]:
    """Conversations, joined at any of their searches."""
    while True:
        yield from list(workload.turns(workload.city()).values())[
            chance.randrange(1 + len(SEARCHES)) :
        ]


@asynccontextmanager
async def _serving(
    product: Product, workload: Workload, results: Results
) -> AsyncIterator[LoopbackApi]:
    for diner in range(DINERS + 2):
        product.home.diners.account(f"telegram:{diner}").forget()
    api = LoopbackApi()
    command = ("telegram", "--public", "--no-send-limits")
    async with api.serving() as url, asyncio.timeout(PATIENCE_SECONDS):
        with product.running(*command, TELEGRAM_BOT_TOKEN="1:x", GOODFORK_TELEGRAM_URL=url) as bot:
            for n, question in enumerate(workload.openers):
                with results.timing(FIRST_IN_A_REGION if n else START_UP, TELEGRAM):
                    await api.say(DINERS + 1, question)
            yield api
            results.figures["Memory of the bot"] = f"{megabytes(bot):,} MB"
            bot.terminate()
            # It has calls to finish, which this loop must go on answering.
            await asyncio.to_thread(bot.wait)
