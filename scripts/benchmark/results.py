"""Gather measurements, and lay them out as Markdown."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

INTERFACES = TELEGRAM, TERMINAL, HTTP, COMMAND_LINE = "Telegram", "Terminal", "HTTP", "Command line"


class Results:
    def __init__(self) -> None:
        # What is measured once, with its unit.
        self.figures: dict[str, str] = {}
        self._seconds: defaultdict[str, dict[str, list[float]]] = defaultdict(dict)

    @contextmanager
    def timing(self, feature: str, interface: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self._seconds[feature].setdefault(interface, []).append(time.perf_counter() - began)

    def __str__(self) -> str:
        times = [
            (feature, *(median_and_p95(found.get(name, [])) for name in INTERFACES))
            for feature, found in self._seconds.items()
        ]
        figures = _table(("Figure", "Value"), list(self.figures.items()))
        return f"{figures}\n\n{_table(('Median and p95, in ms', *INTERFACES), times)}"


def median_and_p95(seconds: Sequence[float]) -> str:
    percentiles = np.percentile(seconds, (50, 95)) if seconds else ()
    return ", ".join(f"{1000 * value:.0f}" for value in percentiles)


def _table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows))
