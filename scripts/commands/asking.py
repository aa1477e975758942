"""The commands that answer on standard output."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Annotated, Any, TypeVar

import orjson
from pydantic import BaseModel, Field, ValidationError

from bot import terminal
from bot.as_json import Json, place_json, reply_json
from bot.conversation import FICTIONAL
from bot.startup import conversation_in, corpus_to_serve
from db.catalogue import LONGEST_REVIEW
from db.errors import DataError
from index.guide import Guides
from index.recommend import Reviewer
from nlp.analysis import analyse
from nlp.predictors.model import VOTES
from scripts.settings import open_home

STANDARD_INPUT = "-"
Input = TypeVar("Input", bound=BaseModel)


class ReviewInput(BaseModel):
    text: Annotated[str, Field(max_length=LONGEST_REVIEW)]
    stars: Annotated[float, Field(ge=1, le=5)] | None = None


class ReviewerInput(BaseModel, coerce_numbers_to_str=True):
    user: str
    predict: list[str] = []


def chat(args: Namespace) -> None:
    home = open_home()
    conversation = conversation_in(home)
    is_person = sys.stdin.isatty() and not args.json
    if is_person:
        print(terminal.HOW_TO)
    lines = chain(["/start"], _typed()) if is_person else sys.stdin
    for reply in terminal.replies_to(conversation, args.user, lines):
        _print(reply_json(reply) if args.json else terminal.shown(reply, home.folder))


def ask(args: Namespace) -> None:
    home = open_home()
    conversation = conversation_in(home)
    for question in sys.stdin if args.question == [STANDARD_INPUT] else [" ".join(args.question)]:
        reply = conversation.ask(question, args.limit, args.city)
        _print(reply_json(reply) if args.json else terminal.shown(reply, home.folder, False))


def analyze(args: Namespace) -> None:
    # The demo's fictional reviews are no ground for predictions about real ones.
    corpus = open_home().imported
    predictors = Guides(corpus).current().predictors if corpus.scores.current() else None

    def in_words(found: Json) -> str:
        lines = [
            f"{diet}: {'incident' if item['incident'] else item['stance']} ({item['score']:.2f})"
            + "".join(f", {detail}" for detail in item["allergens"] + item["precautions"])
            for diet, item in found["diets"].items()
        ]
        lines += [f"{aspect}: {verdict}" for aspect, verdict in found["aspects"].items()]
        if found["stars"]:
            lines.append("stars: " + ", ".join(f"{n} ({c:.0%})" for n, c in found["stars"].items()))
        lines += [f"{kind}: {found[kind]:.0%}" for kind in VOTES if found[kind] is not None]
        lines += [f"grade in the text: {found['grade']:g} of 5"] if found["grade"] else []
        return "\n".join(lines) or "It says nothing about a diet or a sub-topic."

    _each(
        args.text,
        ReviewInput,
        lambda r: analyse(r.text, r.stars, predictors),
        None if args.json else in_words,
    )


def recommend(args: Namespace) -> None:
    guides = Guides(corpus_to_serve(open_home()))

    def respond(asked: ReviewerInput) -> Json:
        reviewer = Reviewer(guides.current(), asked.user)
        places = reviewer.recommended(args.limit, args.city, args.category)
        predicted = {source_id: reviewer.expected_stars(source_id) for source_id in asked.predict}
        results = list(map(place_json, places))
        return {"results": results, "predicted": predicted, "fictional": guides.corpus.fictional}

    def in_words(found: Json) -> str:
        lines = [f"{n}. {r['name']}, {r['city']}" for n, r in enumerate(found["results"], 1)]
        lines = lines or ["No place fits that this reviewer has not rated."]
        lines += [f"Predicted for {id}: {stars}" for id, stars in found["predicted"].items()]
        return "\n".join([*lines, FICTIONAL.text] if found["fictional"] else lines)

    guides.current()
    _each(args.reviewer, ReviewerInput, respond, None if args.json else in_words)


def _typed() -> Iterator[str]:
    with suppress(ImportError):
        # Importing it gives `input` line editing, on the systems that have it.
        import readline  # noqa: F401
    with suppress(EOFError):
        while True:
            print()
            yield input("> ")


def _each(
    argument: str,
    model: type[Input],
    respond: Callable[[Input], Json],
    in_words: Callable[[Json], str] | None,
) -> None:
    """Respond to the argument, or to each line of input. One bad line does not stop the rest."""
    lone = [json.dumps({next(iter(model.model_fields)): argument})]
    failure = None
    for number, line in enumerate(sys.stdin if argument == STANDARD_INPUT else lone, 1):
        try:
            found = respond(model.model_validate_json(line))
        except (ValidationError, DataError) as error:
            cause = _first_fault(error) if isinstance(error, ValidationError) else str(error)
            if argument != STANDARD_INPUT:
                raise DataError(cause) from None
            failure = failure or f"line {number}: {cause}"
            _print(cause if in_words else {"error": cause})
        else:
            _print(in_words(found) if in_words else found)
    if failure:
        raise DataError(failure)


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    return ": ".join(map(str, (*fault["loc"][:1], fault["msg"])))


def _print(output: str | dict[str, Any]) -> None:
    print(output if isinstance(output, str) else orjson.dumps(output).decode(), flush=True)
