"""Answer a diner who says in plain words that a place was bad, or made them ill."""

import re

from bot.personal import ratings
from bot.personal.naming import one_of, places_called
from bot.personal.panel import panel
from bot.reply import Button, Line, Reply, Verb
from bot.turn import Turn
from nlp.question.parser import Question
from nlp.question.sheet import PHRASES, whole_words

SYMPATHY = (
    "I'm sorry. See a doctor if it is severe or lasts. If you write it up and share it, "
    "others with the same need will see your report."
)


def heard(turn: Turn, text: str, words: str) -> Reply | None:
    """None unless the message is such a one, asks nothing, and is about a place.

    `words` are the text in normal form, which has no question marks.
    """
    kinds = PHRASES["grievances"]
    if not turn.is_private or "?" in text or re.search(kinds["asking"], words):
        return None
    if dismissed := re.fullmatch(kinds["dismissed"], words):
        place_id = _place_in(turn, turn.parse(f"about {dismissed[1] or 'it'}"), Verb.DISMISS, 1)
        return ratings.dismiss(turn, place_id, True) if place_id else None
    if disliked := re.fullmatch(kinds["disliked"], words):
        place_id = _place_in(turn, turn.parse(f"about {disliked[1]}"), Verb.MINE)
        return panel(turn, place_id) if place_id else None
    if whole_words(kinds["fell_ill"]).search(words) and (
        place_id := _place_in(turn, turn.parse(words), Verb.REVIEW)
    ):
        review = Button.to("Write a review", Verb.REVIEW, place_id)
        return Reply(
            [Line(SYMPATHY)], [[review, Button.to("Not for me", Verb.DISMISS, place_id, 1)]]
        )
    return None


def _place_in(turn: Turn, question: Question, verb: Verb, *arguments: object) -> int | None:
    """With a food or a city in it, the message is a search for somewhere else."""
    if question.request.cuisines or question.request.dishes or question.locations.cities:
        return None
    pointed_at = places_called(turn, "") if question.points_back else []
    numbered = [place for place in map(turn.shown, question.ordinals) if place]
    if not (meant := next(iter(question.named), numbered or pointed_at)):
        return None
    # A need that is told along the way holds for the next search.
    turn.state.request = turn.state.request.with_more_diets(question.request)
    return one_of(turn, question, meant, verb, *arguments)
