"""Time the terminal's conversation, and the commands that take a line at a time."""

import json
import secrets
import sys

import psutil

from scripts.benchmark.product import Product
from scripts.benchmark.results import COMMAND_LINE, TERMINAL, Results
from scripts.benchmark.workload import (
    ANALYZE,
    FIRST_IN_A_REGION,
    RECOMMEND,
    SEARCHES,
    START_UP,
    Workload,
)

Lines = list[tuple[str, str]]


def time_chat(product: Product, workload: Workload, results: Results) -> None:
    lines = _opening(workload)
    for round_ in workload:
        # One diner has all the rounds, and so gathers favourites.
        lines += [("", "start again"), *round_.turns.items()]
    _time_lines(
        product, ["chat", "--json", "--user", secrets.token_hex()], lines, TERMINAL, results
    )


def time_commands(product: Product, workload: Workload, results: Results) -> None:
    rounds = list(workload)
    asked = [(feature, round_.turns[feature]) for round_ in rounds for feature in SEARCHES]
    for command, lines in {
        "ask": _opening(workload) + asked,
        "analyze": _after_start("analyze", ANALYZE, [{"text": r.review} for r in rounds]),
        "recommend": _after_start(
            "recommend", RECOMMEND, [{"user": r.reviewer} for r in rounds if r.reviewer]
        ),
    }.items():
        _time_lines(product, [command, "--json", "-"], lines, COMMAND_LINE, results)


def _opening(workload: Workload) -> Lines:
    first, *others = workload.openers
    return [(START_UP, first), *((FIRST_IN_A_REGION, question) for question in others)]


def _after_start(command: str, feature: str, inputs: list[dict[str, str]]) -> Lines:
    return [
        (feature if n else f"Start of {command}", json.dumps(item)) for n, item in enumerate(inputs)
    ]


def _time_lines(
    product: Product, command: list[str], lines: Lines, interface: str, results: Results
) -> None:
    """Each line comes with its feature. One that has none is not timed."""
    with product.running(*command) as process:
        for feature, line in lines:
            with (results if feature else Results()).timing(feature, interface):
                _exchange(process, line)


def _exchange(process: psutil.Popen, line: str) -> None:
    print(line, file=process.stdin, flush=True)
    if not (reply := process.stdout.readline()) or reply.startswith('{"error"'):
        sys.exit(f"No answer to {line[:80]!r}. {reply}")
