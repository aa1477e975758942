"""Browse a city's or a state's best for a diet or a sub-topic."""

from collections.abc import Sequence
from dataclasses import replace

from bot import searching
from bot.reply import Button, Line, Reply, Verb, in_rows
from bot.turn import Turn
from bot.whereabouts import placed
from bot.wording.phrases import sentence_case, where
from index.guide import Guide
from index.results import Pick
from index.search import search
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
        request = request.with_more_diets(_needing(name))
    return searching.answer(turn, request.but(aspects=(name,) if name in ASPECTS else ()))


def best_by_diet(guide: Guide, cities: Sequence[str]) -> dict[str, list[Pick]]:
    answers = {name: search(guide, _needing(name).but(cities=tuple(cities))) for name in DIETS}
    return {name: [p for p in found.picks if p.confirmed] for name, found in answers.items()}


def _needing(diet: str) -> Request:
    return Request(diets=(diet,), strict=(diet,) if diet == ALLERGY else ())


def _menu(turn: Turn, request: Request, notes: list[str]) -> Reply:
    request = placed(turn, request, notes)
    token = turn.token_for(request)
    labels = {name: sentence_case(kind.label) for name, kind in (DIETS | ASPECTS).items()}
    buttons = [Button.to(label, Verb.TOP, token, name) for name, label in labels.items()]
    return Reply([Line(f"The best {where(request)} for what?")], in_rows(buttons, 3))
