"""What each command reads and prints."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib.util import find_spec
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import orjson
from pydantic import BaseModel, Field, ValidationError
from threadpoolctl import threadpool_limits

from bot import terminal
from bot.as_json import Json, place_json, reply_json
from bot.conversation import FICTIONAL, Conversation
from bot.startup import corpus_to_serve
from db.backup import back_up, restore
from db.catalogue import LONGEST_REVIEW
from db.errors import DataError
from db.importing.importer import import_paths
from db.importing.options import ImportOptions
from index.guide import Guides
from index.home import Home
from index.recommend import Reviewer
from nlp.predictors.model import VOTES
from scripts.settings import open_home, setting

if TYPE_CHECKING:
    from index.workers import Workers

STANDARD_INPUT = "-"
Input = TypeVar("Input", bound=BaseModel)


class ReviewInput(BaseModel):
    text: Annotated[str, Field(max_length=LONGEST_REVIEW)]
    stars: Annotated[float, Field(ge=1, le=5)] | None = None


class ReviewerInput(BaseModel):
    user: str
    predict: list[str] = []


def import_files(args: Namespace) -> None:
    options = ImportOptions(
        source=args.source,
        columns=args.column,
        encoding=args.encoding,
        day_first=args.dates and args.dates == "day-first",
        city=args.city,
        state=args.state,
        only_cities=args.only_city,
        only_states=args.only_state,
        without=args.without,
        any_category=args.any_category,
        replace=args.replace,
    )
    report = import_paths(open_home().imported.catalogue, args.paths, options)
    print(*report.lines(), sep="\n")
    for line in report.bad_rows + report.failures[1:]:
        print(line, file=sys.stderr)
    if report.failures:
        raise DataError(report.failures[0])
    print("Next, run `goodfork build`." if report.taken else "No row was one to take.")


def build_index(args: Namespace) -> None:
    from index.build import build

    with _workers(args.spark) as workers:
        manifest, read = build(
            open_home().imported, args.encoder, args.full, workers=workers, enough_votes=args.votes
        )
    places = sum(city.places for city in manifest.cities)
    print(
        f"Published. Places: {places:,}; cities: {len(manifest.cities):,}; "
        f"reviews: {manifest.reviews:,}; sentences: {manifest.sentences:,}; "
        f"regions: {len(manifest.regions):,}, of which read afresh: {read:,}"
    )


def _workers(spark_master: str | None) -> "AbstractContextManager[Workers | None]":
    if not spark_master:
        return nullcontext()
    if not find_spec("pyspark"):
        raise DataError("--spark needs the spark extra: pip install '.[spark]'")
    from index.spark import spark_workers

    return spark_workers(spark_master)


def tune(args: Namespace) -> None:
    from index.tuning import grid, trials

    corpus, scores = open_home().imported, {}
    print("rank  regularisation  iterations  NDCG@10")
    for tuning, score in trials(
        corpus, grid(args.ranks, args.regularisations, args.iterations), args.seed
    ):
        scores[tuning] = score
        _print(f"{tuning.rank:4}{tuning.regularisation:16g}{tuning.iterations:12}{score:9.4f}")
    best = max(scores, key=scores.__getitem__)
    best.save(corpus.folder)
    print(f"Kept {best}. Run `goodfork build` to use it.")


def backup(args: Namespace) -> None:
    print(f"Wrote {args.file}. {_row_counts(back_up(open_home().diners.database, args.file))}")


def restore_backup(args: Namespace) -> None:
    print(f"Restored. {_row_counts(restore(open_home().diners.database, args.file))}")


def _row_counts(counts: dict[str, int]) -> str:
    return "Rows: " + "; ".join(f"{table} {count:,}" for table, count in counts.items())


def telegram(args: Namespace) -> None:
    from bot.telegram.application import Service, serve

    token = setting("TELEGRAM_BOT_TOKEN")
    if not token:
        raise DataError("Set TELEGRAM_BOT_TOKEN, in the environment or in .env.")
    ids = re.findall(r"[^\s,]+", " ".join(args.allow) or setting("GOODFORK_ALLOW"))
    try:
        allowed = None if args.public or not ids else set(map(int, ids))
    except ValueError:
        raise DataError("The allow-list must hold numeric ids of users or chats.") from None
    home, support_chat = open_home(), _support_chat()
    conversation = _conversation(home)
    if not (allowed or args.public or conversation.guides.corpus.fictional):
        raise DataError(
            "Many sources, Yelp among them, forbid showing reviews in public. "
            "Run `goodfork telegram --allow ID...` (with --allow 0, the bot tells you your id), "
            "or --public if your data permits it."
        )
    service = Service(
        token=token,
        api_url=setting("GOODFORK_TELEGRAM_URL"),
        allowed=allowed,
        webhook_url=args.webhook or setting("GOODFORK_WEBHOOK_URL"),
        webhook_secret=setting("GOODFORK_WEBHOOK_SECRET"),
        host=args.host,
        port=args.port,
        send_limits=not args.no_send_limits,
        support_chat=support_chat,
        name_file=home.bot_name_file,
    )
    serve(conversation, service)


def web(args: Namespace) -> None:
    from bot.web.application import serve
    from bot.web.site import Site

    home = open_home()
    conversation, file = _conversation(home), home.bot_name_file
    conversation.support_chat = _support_chat()
    site = Site(conversation, lambda: file.read_text("utf-8").strip() if file.exists() else "")
    serve(site, args.host, args.port, setting("GOODFORK_WEB_TOKEN"), args.public)


def _support_chat() -> int | None:
    if not re.fullmatch(r"(?:-?[0-9]{1,18})?", chat_id := setting("GOODFORK_SUPPORT_CHAT")):
        raise DataError("GOODFORK_SUPPORT_CHAT must be the numeric id of a chat.")
    return int(chat_id) if chat_id else None


def doctor(_args: Namespace) -> None:
    from scripts.doctor import checks

    failed = []
    for name, is_well, finding in checks():
        _print(f"{'ok  ' if is_well else 'FAIL'} {name}: {finding}")
        failed += [] if is_well else [name]
    if failed:
        raise DataError(f"These checks failed: {', '.join(failed)}.")


def chat(args: Namespace) -> None:
    home = open_home()
    conversation = _conversation(home)
    is_person = sys.stdin.isatty() and not args.json
    if is_person:
        print(terminal.HOW_TO)
    lines = chain(["/start"], _typed()) if is_person else sys.stdin
    for reply in terminal.replies_to(conversation, args.user, lines):
        _print(reply_json(reply) if args.json else terminal.shown(reply, home.folder))


def ask(args: Namespace) -> None:
    home = open_home()
    conversation = _conversation(home)
    for question in sys.stdin if args.question == [STANDARD_INPUT] else [" ".join(args.question)]:
        reply = conversation.ask(question, args.limit, args.city)
        _print(reply_json(reply) if args.json else terminal.shown(reply, home.folder, False))


def analyze(args: Namespace) -> None:
    from nlp.analysis import analyse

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
        return "\n".join(lines + [FICTIONAL.text] * found["fictional"])

    guides.current()
    _each(args.reviewer, ReviewerInput, respond, None if args.json else in_words)


def _conversation(home: Home) -> Conversation:
    guides = Guides(corpus_to_serve(home))
    # A missing build should stop the command, not its first answer.
    guides.current()
    # An answer's arrays are too small to share out, and idle BLAS threads spin on a core.
    threadpool_limits(1, "blas")
    return Conversation(guides, home.diners)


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
