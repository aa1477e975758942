"""Time each kind of turn on what the home holds."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from statistics import median, quantiles

from bot.conversation import Conversation
from bot.inline import inline_cards
from bot.startup import corpus_to_serve
from bot.turn import Diner
from index.guide import Guides
from index.home import Home
from scripts.settings import open_home

FOODS = ("pizza", "indian", "burgers", "noodles", "coffee")
DIETS = ("vegan", "gluten free", "vegetarian", "dairy free")
MOODS = ("a cosy corner for a rainy day", "big portions", "live music", "a birthday with friends")


def script(food: str, diet: str, mood: str, city: str) -> dict[str, str]:
    return {
        "open-ended search": f"{mood} in {city}",
        "narrow search": f"cheap {diet} {food} with a patio open sunday in {city}",
        "diet search": f"{diet} {food} in {city}",
        "follow-up": "4+ stars",
        "wide search": f"{diet} in {city}",
        "place question": "how is the service at the first one?",
        "Details, with its chart": "the second one",
        "save": "/save 1",
        "/recommend": "/recommend",
    }


def print_times(heading: str, milliseconds: Mapping[str, list[float]]) -> None:
    print(f"| {heading} | Median ms | p95 ms |\n|---|---|---|")
    for name, times in milliseconds.items():
        p95 = quantiles(times, n=20, method="inclusive")[-1]
        print(f"| {name} | {median(times):.0f} | {p95:.0f} |")


def main() -> None:
    guides = Guides(corpus_to_serve(open_home()))
    city = guides.current().covered_cities()[0][0].key
    milliseconds: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        # The benchmark's diners stay out of the real database.
        conversation = Conversation(guides, Home(Path(folder)).diners)
        conversation.warm_up()
        for number, (food, diet) in enumerate(product(FOODS, DIETS)):
            for kind, text in script(food, diet, MOODS[number % len(MOODS)], city).items():
                began = time.perf_counter()
                conversation.hear(Diner.alone(str(number)), text)
                milliseconds[kind].append(1000 * (time.perf_counter() - began))
            for draft in (f"review The {food} was", f"review The {diet} {food} was lovely. " * 6):
                began = time.perf_counter()
                inline_cards(conversation, Diner.alone(str(number)), draft)
                milliseconds["prediction for a draft"].append(1000 * (time.perf_counter() - began))
    print_times("Turn", milliseconds)


if __name__ == "__main__":
    main()
