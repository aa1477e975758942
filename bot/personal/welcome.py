"""/start: a diet by one tap, a city by another, and then a first answer."""

import re

from bot import about, searching
from bot.commands import example
from bot.personal import home_city, profile, sharing
from bot.reply import Button, Line, Reply, Verb, in_rows
from bot.turn import Turn
from bot.whereabouts import home_cities
from bot.wording.phrases import age_of_data, counted, diet_labels, listed, sentence_case
from index.guide import Guide
from nlp.question.parser import Question
from nlp.question.request import Request

CITIES_NAMED = 4
PLACE_PAYLOAD, LIKE_PAYLOAD = "place_", "like_"
NO_DIET = "none"
_CHOICES = {
    f"{need}_{int(strict)}": (label, need, strict) for label, need, strict in profile.CHOICES
}


def introduction(guide: Guide) -> tuple[str, str]:
    """What goodfork promises, and what it covers."""
    names = [city.name for city, _ in guide.covered_cities()]
    more = [f"{len(names) - CITIES_NAMED} more"] if len(names) > CITIES_NAMED else []
    return (
        "I find places to eat from what reviewers say, with a quote for every claim.",
        f"I know {counted(guide.manifest.reviews, 'review')} from "
        f"{listed(names[:CITIES_NAMED] + more)}. {age_of_data(guide.manifest.newest_review)}",
    )


def start(turn: Turn, payload: str) -> Reply:
    if payload == "review":
        return Reply.saying("Send /review and the name of the place, and then your text.")
    if payload.startswith(sharing.PAYLOAD):
        return sharing.view(turn, payload.removeprefix(sharing.PAYLOAD))
    if link := re.fullmatch(f"({PLACE_PAYLOAD}|{LIKE_PAYLOAD})([0-9]{{1,19}})", payload):
        if link[1] == LIKE_PAYLOAD:
            return searching.find_like(turn, Question(), int(link[2]))
        return about.details(turn, int(link[2]))
    promise, coverage = introduction(turn.guide)
    texts = [promise, f"Ask me something like {example(turn.guide)}, or see /help.", "", coverage]
    buttons = []
    if turn.profile.diets:
        texts += ["", f"Your saved diet: {listed(diet_labels(turn.profile))}. /diet changes it."]
        buttons = [Button.to("Show me places", Verb.BEGIN, NO_DIET)]
    elif turn.is_private:
        texts += ["", "Do you have a diet? I'll save it for every search (/privacy says how)."]
        buttons = [Button.to("No diet", Verb.BEGIN, NO_DIET)]
        buttons += [Button.to(sentence_case(c[0]), Verb.BEGIN, key) for key, c in _CHOICES.items()]
    return Reply(list(map(Line, texts)), in_rows(buttons, 3))


def begin(turn: Turn, choice: str) -> Reply:
    turn.require_privacy()
    if choice in _CHOICES:
        profile.add_choice(turn, *_CHOICES[choice][1:])
    saved = listed(diet_labels(turn.profile, with_strictness=True))
    notes = [f"Saved: {saved}. /diet adds more."] if choice in _CHOICES else []
    if home_cities(turn) or len(turn.guide.covered_cities()) == 1:
        return searching.answer(turn, Request().with_diets_of(turn.state.request), notes=notes)
    return home_city.city_menu(turn, " ".join([*notes, "Which is your home city?"]))
