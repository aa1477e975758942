"""Time each page and endpoint of `goodfork web`."""

import re
import time
from contextlib import suppress
from typing import Any

import httpx
import psutil

from bot.listening import listener_on
from nlp.question.vocabulary import state_of
from scripts.benchmark.product import Product, megabytes
from scripts.benchmark.results import HTTP, Results
from scripts.benchmark.workload import (
    ANALYZE,
    DETAILS,
    DRAFT,
    FIRST_IN_A_REGION,
    OPEN_ENDED,
    RECOMMEND,
    SEARCHES,
    START_UP,
    Round,
    Workload,
)


def time_requests(product: Product, workload: Workload, results: Results) -> None:
    rounds, (first, *others) = list(workload), workload.openers
    with listener_on("127.0.0.1", 0) as spare:
        port = spare.getsockname()[1]
    with (
        product.running("web", "--port", port) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=600) as client,
    ):
        visitor = _Visitor(client, results)
        with results.timing(START_UP, HTTP):
            _wait_for(server, client, first)
        for question in others:
            visitor.get(FIRST_IN_A_REGION, "/api/search", q=question)
        for round_ in rounds:
            _use_the_api(visitor, round_)
            _browse(visitor, round_)
        results.figures["Memory of the web server"] = f"{megabytes(server):,} MB"


class _Visitor:
    def __init__(self, client: httpx.Client, results: Results) -> None:
        self._client, self._results = client, results

    def get(self, feature: str, path: str, **parameters: Any) -> httpx.Response:
        with self._results.timing(feature, HTTP):
            return self._client.get(path, params=parameters).raise_for_status()

    def post(self, feature: str, path: str, **body: str) -> None:
        with self._results.timing(feature, HTTP):
            self._client.post(path, json=body).raise_for_status()


def _wait_for(server: psutil.Popen, client: httpx.Client, question: str) -> None:
    while server.poll() is None:
        with suppress(httpx.ConnectError):
            client.get("/api/search", params={"q": question}).raise_for_status()
            return
        time.sleep(0.02)


def _use_the_api(visitor: _Visitor, round_: Round) -> None:
    answers = {f: visitor.get(f, "/api/search", q=round_.turns[f]).json() for f in SEARCHES}
    for place in answers[OPEN_ENDED]["results"][:1]:
        visitor.get(DETAILS, f"/api/restaurant/{place['id']}")
    if round_.reviewer:
        visitor.get(RECOMMEND, "/recommend", user=round_.reviewer)
        visitor.get("/list", "/list", user=round_.reviewer)
        visitor.get("/random_user", "/random_user")
    visitor.post(ANALYZE, "/api/analyze", text=round_.review)
    visitor.post(DRAFT, "/api/draft", review=round_.review)
    for path in ("/stars", "/useful", "/funny", "/cool"):
        visitor.post("/stars and the votes", path, review=round_.review)


def _browse(visitor: _Visitor, round_: Round) -> None:
    for path in ("/", "/review", "/docs"):
        visitor.get("Pages without a search", path)
    if "," in round_.city:
        visitor.get("State page", f"/state/{state_of(round_.city)}")
    visitor.get("City page", f"/city/{round_.city}")
    visitor.get("Analytics of a city", "/analytics", city=round_.city)
    visitor.get("Analytics of all the data", "/analytics")
    page = visitor.get("Results page", "/search", q=f"a good {round_.turns[OPEN_ENDED]}").text
    for place in re.findall(r'href="/place/(\d+)"', page)[:1]:
        visitor.get("Place page", f"/place/{place}")
        visitor.get("Page of similar places", f"/like/{place}")
