"""What the benchmark asks: drawn by chance from the corpus's own cities, dishes and reviews."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle

from bot.web.site import LONGEST_TEXT
from index.guide import Guide
from nlp.diets import ALLERGY, DIETS

OCCASIONS = (
    *("a rainy day", "a birthday", "a first date", "a hangover", "visiting parents"),
    *("watching the game", "a long talk", "a team outing", "fussy children", "reading alone"),
)
CHARMS = (
    *("big portions", "live music", "a fireplace", "an old-fashioned feel", "local produce"),
    *("a view", "odd flavours", "friendly owners", "good cocktails", "art on the walls"),
)
SUB_TOPICS = ("service", "food", "noise", "price")
OPEN_ENDED, WIDE = "Open-ended search", "Wide search"
DISH, NARROW = "Diet and dish", "Narrow search"
SEARCHES = (OPEN_ENDED, WIDE, DISH, NARROW)
BY_NAME = "Place by name"
FIRST_IN_A_REGION, START_UP = "First question in another region", "Start to first answer"
DETAILS, RECOMMEND, ANALYZE, DRAFT = "Details", "Recommend", "Analyze", "Prediction for a draft"


@dataclass(frozen=True, slots=True)
class Round:
    city: str
    # What one diner says, by the feature that it uses.
    turns: dict[str, str]
    review: str
    reviewer: str | None


class Workload:
    def __init__(self, guide: Guide, rounds: int, seed: int) -> None:
        self._guide = guide
        self._rounds = rounds
        self._chance = random.Random(seed)
        self._cities = [city for city, _ in guide.covered_cities()]
        largest = {city.region: city.key for city in reversed(self._cities)}
        self.openers = [f"pizza in {city}" for city in largest.values()]

    def __iter__(self) -> Iterator[Round]:
        guide = self._guide
        texts = [*filter(None, guide.corpus.catalogue.spread_of_texts(4 * self._rounds))]
        self._chance.shuffle(texts)
        for _, text in zip(range(self._rounds), cycle(texts), strict=False):
            city = self.city()
            reviewer = guide.corpus.scores.any_reviewer(guide.generation)
            # Few reviews speak of a diet, and those take longest to read.
            review = f"I asked what was {self._diet()}. {text}"[:LONGEST_TEXT]
            yield Round(city, self.turns(city), review, reviewer)

    def city(self) -> str:
        """Larger ones are asked about more."""
        return self._chance.choices(self._cities, [city.places for city in self._cities])[0].key

    def turns(self, city: str) -> dict[str, str]:
        vocabulary, pick = self._guide.vocabulary, self._chance.choice
        diet = self._diet()
        cuisine = pick([*vocabulary.cuisines.values()])[0]
        dish = pick([*vocabulary.dishes.values()])
        return {
            BY_NAME: f"tell me about {pick(vocabulary.places)[0]}",
            NARROW: f"cheap {diet} {cuisine} with a patio open sunday in {city}",
            DISH: f"{diet} {dish} in {city}",
            WIDE: f"{diet} in {city}",
            OPEN_ENDED: f"somewhere with {pick(CHARMS)} for {pick(OCCASIONS)} in {city}",
            "Follow-up": pick(("cheaper", "4+ stars", "somewhere quiet", "no chains")),
            "Place question": f"how is the {pick(SUB_TOPICS)} at the first one?",
            DETAILS: "the first one",
            "Save": "/save 1",
            RECOMMEND: "/recommend",
        }

    def _diet(self) -> str:
        return self._chance.choice([diet.label for name, diet in DIETS.items() if name != ALLERGY])
