"""The commands of `goodfork`, and the arguments that each takes."""

import argparse
import codecs
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from db.importing.options import DEFAULT_SOURCE

MOST_RESULTS = 50


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def up_to(most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or not 1 <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be a number from 1 to {most}")
        return int(text)

    return number


def words(text: str) -> str:
    """Bytes that are not UTF-8 arrive as surrogates, which nothing could store or print."""
    return text.encode(errors="replace").decode()


def mapping(text: str) -> tuple[str, str]:
    field, equals, column = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("must be FIELD=COLUMN")
    return field, column


def encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"no encoding is called {name}") from None
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name


def _import_options(importing: Parser) -> None:
    option = importing.add_argument
    option("paths", nargs="+", type=Path, metavar="PATH", help="a file, folder or archive")
    for name, kind, metavar, purpose in (
        ("--only-city", str, "CITY", "take only places there"),
        ("--only-state", str, "STATE", "take only places there, as the files write it"),
        ("--column", mapping, "FIELD=COLUMN", "read a field from this column"),
    ):
        option(
            name,
            action="append",
            type=kind,
            default=[],
            metavar=metavar,
            help=f"{purpose}; repeatable",
        )
    for group in ("fast_food", "night_clubs"):
        option(
            f"--no-{group.replace('_', '-')}",
            action="append_const",
            dest="without",
            const=group,
            default=[],
            help=f"leave out {group.replace('_', ' ')}",
        )
    option("--any-category", action="store_true", help="keep what is not listed as a place to eat")
    option("--city", default="", help="for places that name none")
    option("--state", default="", help="for places that name none")
    option("--source", default=DEFAULT_SOURCE, help="keeps these ids apart from other files'")
    option("--dates", choices=["day-first", "month-first"], help="how to read 01/02/2024")
    option("--encoding", type=encoding, default="utf-8", help="such as cp1252 or utf-16")
    option("--replace", action="store_true", help="withdraw all that these files do not hold")


def prior(text: str) -> float:
    if not 0 < float(text) <= 1:
        raise argparse.ArgumentTypeError("must be above 0, and at most 1")
    return float(text)


def _compare_options(compare: Parser) -> None:
    option = compare.add_argument
    option("target", metavar="TARGET", help="stars, useful, funny, cool, or a folder of texts")
    option("--folds", type=up_to(20), default=5, help="1 holds out a random fifth (default 5)")
    option("--only", nargs="+", default=[], metavar="WORD", help="candidates with it in their name")
    option("--seconds", type=up_to(10**5), default=60, help="the budget for a fit (default 60)")
    option("--votes", type=up_to(1000), metavar="N", help="how many are enough (as in the build)")
    option("--glove", type=Path, metavar="FILE", help="vectors for the GRU to start from")
    option("--out", type=Path, default=Path("comparison"), metavar="FOLDER", help="for the results")
    option("--seed", type=up_to(2**31), default=1)


def _topics_options(topics: Parser) -> None:
    option = topics.add_argument
    option("--topics", nargs="+", type=up_to(200), default=[20], metavar="N", help="numbers to try")
    option("--alpha", nargs="+", type=prior, default=[0.1], help="priors on a review's topics")
    option("--eta", nargs="+", type=prior, default=[0.05], help="priors on a topic's words")
    option("--reviews", type=up_to(10**6), default=20_000, metavar="N", help="how many to sample")
    option("--seed", type=up_to(2**31), default=1)


def _build_options(build: Parser) -> None:
    build.add_argument("--full", action="store_true", help="keep nothing of the last build")
    build.add_argument("--encoder", help="a sentence-transformers model, by hub name or folder")
    build.add_argument(
        "--votes",
        type=up_to(1000),
        metavar="N",
        help="how many make a review useful, funny or cool (3)",
    )
    build.add_argument("--spark", metavar="MASTER", help="build the regions on this Spark cluster")


def _tune_options(tune: Parser) -> None:
    for name, values in (
        ("ranks", [32, 64, 128]),
        ("regularisations", [40, 80, 130, 200]),
        ("iterations", [8, 15]),
    ):
        tune.add_argument(
            f"--{name}", nargs="+", type=up_to(1000), default=values, metavar="N", help=f"{values}"
        )
    tune.add_argument("--seed", type=up_to(2**31), default=1, help="for reviews without dates")


def _telegram_options(telegram: Parser) -> None:
    audience = telegram.add_mutually_exclusive_group()
    audience.add_argument(
        "--allow",
        action="extend",
        nargs="+",
        default=[],
        metavar="ID",
        help="users and chats to serve",
    )
    audience.add_argument("--public", action="store_true", help="serve everyone")
    telegram.add_argument("--webhook", metavar="URL", help="take updates there, instead of polling")
    telegram.add_argument("--host", default="127.0.0.1", help="the address to listen on")
    telegram.add_argument(
        "--port", type=up_to(65535), metavar="N", help="for the webhook, health and metrics"
    )
    telegram.add_argument(
        "--no-send-limits", action="store_true", help="for load tests, never for Telegram itself"
    )


def parser() -> Parser:
    root = Parser(
        prog="goodfork",
        description="Find places to eat from what reviewers say. With no command, runs the bot: "
        "on Telegram when TELEGRAM_BOT_TOKEN is set, and otherwise in the terminal.",
    )
    root.add_argument("--version", action="version", version=version("goodfork"))
    subparsers = root.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, run: str, purpose: str, json: bool = False) -> Parser:
        subparser = subparsers.add_parser(name, help=purpose, description=purpose)
        subparser.set_defaults(run=run)
        if json:
            subparser.add_argument(
                "--json", action="store_true", help="one JSON line for each input"
            )
        return subparser

    _import_options(command("import", "data.import_files", "read places and reviews"))

    _build_options(command("build", "data.build_index", "build the indexes and scores"))
    _tune_options(command("tune", "data.tune", "search for the best settings of the recommender"))
    for name, run, purpose in (
        ("backup", "data.backup", "write diners' data to a new file"),
        ("restore", "data.restore_backup", "bring diners' data back from a backup"),
    ):
        command(name, run, purpose).add_argument("file", type=Path, metavar="FILE")

    _compare_options(
        command("compare", "analysis.compare", "cross-validate predictors of a label from text")
    )
    _topics_options(command("topics", "analysis.topics", "find sub-topics that nobody listed"))

    reviews = command("reviews", "moderation.reviews", "list the reviews that diners have shared")
    reviews.add_argument("--hide", metavar="ID", help="at once")
    reviews.add_argument("--show", metavar="ID", help="again")

    corrections = command("corrections", "moderation.corrections", "list diners' corrections")
    corrections.add_argument("--accept", metavar="ID", help="so that the next build applies it")
    corrections.add_argument("--reject", metavar="ID", help="however many diners agree")

    _telegram_options(command("telegram", "serving.telegram", "serve Telegram"))
    web = command("web", "serving.web", "serve the pages and the HTTP API")
    web.add_argument("--port", type=up_to(65535), default=8000, metavar="N")
    web.add_argument("--host", default="127.0.0.1", help="the address to listen on")
    web.add_argument("--public", action="store_true", help="serve everyone, with no access token")

    command("doctor", "doctor.doctor", "check the token, database, model and index")

    chat = command("chat", "asking.chat", "chat in the terminal", json=True)
    chat.add_argument("--user", default="you", metavar="NAME", help="whose favourites to use")

    ask = command("ask", "asking.ask", "answer one question, with no memory", json=True)
    ask.add_argument("--city", default="", help="where to look if the question does not say")
    ask.add_argument(
        "--limit", type=up_to(MOST_RESULTS), default=3, metavar="N", help="how many places"
    )
    ask.add_argument(
        "question", nargs="+", type=words, metavar="QUESTION", help="or - for one a line"
    )

    analyze = command("analyze", "asking.analyze", "say what one review says", json=True)
    analyze.add_argument("text", type=words, metavar="TEXT", help="or - for a JSON object a line")

    recommend = command("recommend", "asking.recommend", "recommend to a reviewer", json=True)
    recommend.add_argument(
        "--limit", type=up_to(MOST_RESULTS), default=10, metavar="N", help="how many places"
    )
    recommend.add_argument("--city", default="", help="only places in this city or state")
    recommend.add_argument("--category", default="", help="only places of this category")
    recommend.add_argument(
        "reviewer", type=words, metavar="USER", help="an id, or - for a JSON object a line"
    )
    return root
