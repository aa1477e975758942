"""Time each page and endpoint of a running `goodfork web`, with different inputs each time."""

import argparse
import re
import time
from collections import defaultdict
from itertools import cycle, product
from urllib.parse import unquote

import httpx

from scripts.benchmark.turns import DIETS, FOODS, MOODS, print_times

PADDING = "The room was warm, and the staff were kind to us all evening. " * 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", nargs="?", default="http://127.0.0.1:8000")
    milliseconds: dict[str, list[float]] = defaultdict(list)
    with httpx.Client(base_url=parser.parse_args().url, trust_env=False) as client:

        def timed(name: str, path: str = "", **parameters: str) -> httpx.Response:
            method, _, route = name.partition(" ")
            body = parameters if route == "/api/analyze" else None
            began = time.perf_counter()
            response = client.request(
                method, path or route, params=None if body else parameters, json=body
            )
            milliseconds[name].append(1000 * (time.perf_counter() - began))
            return response.raise_for_status()

        home = client.get("/").text
        cities = cycle(map(unquote, re.findall(r'href="/city/([^"]+)"', home)[:10]))
        state = re.findall(r'href="(/state/[^"]+)"', home)[0]
        for (food, diet), city, mood in zip(
            product(FOODS, DIETS), cities, cycle(MOODS), strict=False
        ):
            review = f"We wanted {mood}. The {diet} {food} was lovely, if slow. {PADDING}"
            for path in ("/", "/review", "/docs", "/analytics"):
                timed(f"GET {path}")
            timed("GET /state", state)
            timed("GET /city", f"/city/{city}")
            timed("GET /analytics?city", "/analytics", city=city)
            page = timed("GET /search", q=f"{diet} {food}", city=city).text
            page += timed("GET /search", q=mood, city=city).text
            place = re.findall(r'href="/place/(\d+)"', page)[0]
            timed("GET /place", f"/place/{place}")
            timed("GET /like", f"/like/{place}")
            for found in timed("GET /api/search", q=f"{food} for {mood}", city=city).json()[
                "results"
            ][:1]:
                timed("GET /api/restaurant", f"/api/restaurant/{found['id']}")
            user = timed("GET /random_user").json()["user"]
            timed("GET /list", user=user)
            timed("GET /recommend", user=user)
            timed("POST /api/analyze", text=review)
            for path in ("/api/draft", "/stars", "/useful", "/funny", "/cool"):
                timed(f"POST {path}", review=review)
    print_times("Request", milliseconds)


if __name__ == "__main__":
    main()
