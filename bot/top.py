"""Browse a city's or a state's best for a diet or a sub-topic."""

from dataclasses import replace

from bot import searching
from bot.reply import Button, Line, Reply, Verb, in_rows
from bot.turn import Turn
from bot.whereabouts import placed
from bot.wording.phrases import sentence_case, where
from nlp.aspects import ASPECTS
from nlp.diets import ALLERGY, DIETS
from nlp.question.request import Request


def browse(turn: Turn, text: str) -> Reply:
    question = turn.parse(text)
    aspects = tuple(name for name in question.about if name in ASPECTS)
    said = question.request.but(aspects=aspects, extra="")
    if not said.cuisines and not said.dishes:
        # The scores decide, and not how often reviews use the sub-topic's name.
        said = said.but(topic="")
    is_chosen = said.stated().keys() - {"district", "radius_km"}
    respond = None if is_chosen else _menu
    return searching.find(turn, replace(question, request=said), respond, afresh=True)


def chosen(turn: Turn, request: Request, name: str) -> Reply:
    if name in DIETS:
        request = request.with_more_diets(
            Request(diets=(name,), strict=(name,) * (name == ALLERGY))
        )
    return searching.answer(turn, request.but(aspects=(name,) if name in ASPECTS else ()))


def _menu(turn: Turn, request: Request, notes: list[str]) -> Reply:
    request = placed(turn, request, notes)
    token = turn.token_for(request)
    labels = {name: sentence_case(kind.label) for name, kind in (DIETS | ASPECTS).items()}
    buttons = [Button.to(label, Verb.TOP, token, name) for name, label in labels.items()]
    return Reply([Line(f"The best {where(request)} for what?")], in_rows(buttons, 3))
