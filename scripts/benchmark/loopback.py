"""Just enough of the Bot API, on loopback, to time the bot's answers."""

import asyncio
import itertools
import random
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from bot.as_json import Json
from bot.listening import listener_on

ME = {"id": 1, "is_bot": True, "first_name": "goodfork", "username": "goodfork_bot"}


class LoopbackApi:
    def __init__(self) -> None:
        self._arrival = asyncio.Event()
        self._updates: list[Json] = []
        self._numbers = itertools.count(random.randrange(2**30))
        self._unanswered: defaultdict[int, deque[asyncio.Future[str]]] = defaultdict(deque)

    async def say(self, diner: int, text: str) -> str:
        """The first reply's text."""
        return await self._send(diner, "message", _message(diner) | {"text": text})

    async def type_inline(self, diner: int, text: str) -> None:
        await self._send(diner, "inline_query", {"id": str(diner), "query": text, "offset": ""})

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[str]:
        """Gives the base of its URLs."""
        listener = listener_on("127.0.0.1", 0)
        app = Starlette(routes=[Route("/{token}/{method}", self._respond, methods=["POST"])])
        server = uvicorn.Server(uvicorn.Config(app, log_level="critical"))
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/bot"
        finally:
            server.should_exit = True
            await serving

    def _send(self, diner: int, kind: str, content: Json) -> asyncio.Future[str]:
        sender = {"id": diner, "is_bot": False, "first_name": "x"}
        self._updates.append({"update_id": next(self._numbers), kind: content | {"from": sender}})
        self._unanswered[diner].append(asyncio.Future())
        self._arrival.set()
        return self._unanswered[diner][-1]

    async def _respond(self, request: Request) -> JSONResponse:
        method = request.path_params["method"]
        body = await request.body()
        fields = QueryParams(b"" if method == "sendPhoto" else body)
        result: object = ME if method == "getMe" else _message(1) if "send" in method else True
        if method == "getUpdates":
            result = await self._updates_from(int(fields.get("offset", 0)))
        elif method in ("sendMessage", "answerInlineQuery"):
            waiting = self._unanswered[int(fields.get("chat_id") or fields["inline_query_id"])]
            if waiting:
                waiting.popleft().set_result(fields.get("text", ""))
        return JSONResponse({"ok": True, "result": result})

    async def _updates_from(self, offset: int) -> list[Json]:
        self._updates = [update for update in self._updates if update["update_id"] >= offset]
        if not self._updates:
            self._arrival.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._arrival.wait(), timeout=1)
        return self._updates[:100]


def _message(chat: int) -> Json:
    return {"message_id": 1, "date": 1, "chat": {"id": chat, "type": "private"}}
