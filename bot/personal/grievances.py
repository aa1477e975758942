"""Answer a diner who says in plain words that a place was bad, or made them ill."""

import re

from bot.personal import ratings
from bot.personal.naming import one_of, place_named, places_called
from bot.personal.panel import panel
from bot.reply import Button, Line, Reply, Verb
from bot.turn import Turn
from nlp.question.sheet import PHRASES, whole_words

SYMPATHY = (
    "I'm sorry. See a doctor if it is severe or lasts. If you write it up and share it, "
    "others with the same need will see your report."
)


def heard(turn: Turn, words: str) -> Reply | None:
    """None unless the message is such a one, and about a place that can be found."""
    if not turn.is_private:
        return None
    dismissed, disliked = (
        re.fullmatch(PHRASES["grievances"][kind], words) for kind in ("dismissed", "disliked")
    )
    if dismissed and places_called(turn, dismissed[1] or ""):
        return ratings.dismiss(turn, place_named(turn, dismissed[1] or "", Verb.DISMISS, 1), True)
    if disliked and _places_in(turn, f"about {disliked[1]}"):
        return panel(turn, place_named(turn, disliked[1], Verb.MINE))
    if whole_words(PHRASES["fell_ill"]).search(words) and (meant := _places_in(turn, words)):
        place_id = one_of(turn, turn.parse(words), meant, Verb.REVIEW)
        review = Button.to("Write a review", Verb.REVIEW, place_id)
        return Reply(
            [Line(SYMPATHY)], [[review, Button.to("Not for me", Verb.DISMISS, place_id, 1)]]
        )
    return None


def _places_in(turn: Turn, words: str) -> list[int]:
    """With a food or a city in it, the message is a search for somewhere else."""
    question = turn.parse(words)
    if question.request.cuisines or question.request.dishes or question.locations.cities:
        return []
    pointed_at = places_called(turn, "") if question.points_back else []
    numbered = [place for place in map(turn.shown, question.ordinals) if place]
    return next(iter(question.named), numbered or pointed_at)
