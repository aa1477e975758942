"""Read a diner's draft."""

from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from nlp.analysis import analyse
from nlp.aspects import ASPECTS, read_aspects
from nlp.grades import grade_in
from nlp.harm import tells_of_a_reaction
from nlp.predictors.model import STARS, Predictors
from nlp.sentences import SplitTexts
from nlp.stance import LONGEST_QUOTE

MOST_UNHAPPY_STARS, LEAST_HAPPY_STARS = 2, 4


@dataclass(frozen=True, slots=True)
class Glance:
    """All that is quick enough to follow typing."""

    grade: float | None
    # The two likeliest, each with its chance. Empty where the corpus had no stars to learn from.
    likeliest: list[tuple[int, float]]
    aspects: dict[str, str]
    tells_of_a_reaction: bool

    @classmethod
    def at(cls, text: str, predictors: Predictors) -> "Glance":
        split = SplitTexts.of([text])
        chances = predictors.stars([text])
        ranked = [] if chances is None else zip(STARS, chances[0].tolist(), strict=True)
        likeliest = sorted(ranked, key=lambda pair: -pair[1])[:2]
        aspects = read_aspects(split.words).verdicts()
        return cls(grade_in(text), likeliest, aspects, tells_of_a_reaction(split))

    @property
    def stars(self) -> int | None:
        """The diner's own grade comes before any guess."""
        return int(self.grade + 0.5) if self.grade else next((n for n, _ in self.likeliest), None)

    @property
    def is_unhappy(self) -> bool:
        return self.tells_of_a_reaction or (self.stars or STARS[-1]) <= MOST_UNHAPPY_STARS

    @property
    def is_happy(self) -> bool:
        return not self.is_unhappy and (self.stars or 0) >= LEAST_HAPPY_STARS

    def remark(self, has_support: bool) -> str:
        """For a draft typed outside the private chat, which alone can send it anywhere."""
        if self.is_unhappy:
            help_ = (
                "/review can pass it to a person"
                if has_support
                else "The restaurant may put it right"
            )
            return f"Sorry that it went badly. {help_}."
        return "Glad you liked it, and thanks for writing." if self.is_happy else ""

    @property
    def stars_in_words(self) -> str:
        guess = " or ".join(f"{stars}★ ({chance:.0%})" for stars, chance in self.likeliest)
        parts = [
            f"Your grade: {self.grade:g} of 5" if self.grade else "",
            guess and f"Reads as {guess}",
        ]
        return ". ".join(filter(None, parts)) or "I can't guess the stars"

    @property
    def aspects_in_words(self) -> str:
        return ", ".join(
            f"{ASPECTS[name].label}: {verdict}" for name, verdict in self.aspects.items()
        )


def moods_of(text: str) -> list[tuple[str, float]]:
    """Each sentence, and its mood from -1 to 1."""
    split = SplitTexts.of([text])
    moods = read_aspects(split.words).sentence_moods(len(split.spans))
    return [(split.sentence(n), round(mood, 2)) for n, mood in enumerate(moods.tolist())]


def diets_in(text: str, glance: Glance) -> dict[str, dict[str, Any]]:
    """Only the diner's own grade may tip a reading, and never the guess."""
    stars = glance.stars if glance.grade else None
    diets: dict[str, dict[str, Any]] = analyse(text, stars)["diets"]
    return diets


def quote_for(text: str, stance: str) -> str:
    """For a finding of the diner's own: all the text, or if long, its likeliest sentence."""
    choose = max if stance == "good" else min
    return text if len(text) <= LONGEST_QUOTE else choose(moods_of(text), key=itemgetter(1))[0]
