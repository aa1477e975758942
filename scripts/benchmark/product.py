"""Run `goodfork` as its users do, on a home of its own, and watch its memory."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import PIPE

import psutil

from index.home import Home

SECONDS_BETWEEN_SAMPLES = 0.5


class Product:
    def __init__(self, folder: Path) -> None:
        self.home = Home(folder.resolve())

    @contextmanager
    def running(self, *arguments: object, **settings: str) -> Iterator[psutil.Popen]:
        """The operator's own settings are left out, and so is their `.env`."""
        kept = {n: v for n, v in os.environ.items() if not n.startswith(("GOODFORK_", "TELEGRAM_"))}
        with psutil.Popen(
            [sys.executable, "-m", "scripts.cli", *map(str, arguments)],
            env=kept | settings | {"GOODFORK_HOME": str(self.home.folder)},
            cwd=self.home.folder,
            stdin=PIPE,
            stdout=PIPE,
            encoding="utf-8",
        ) as process:
            try:
                yield process
            finally:
                with suppress(psutil.NoSuchProcess):
                    process.terminate()

    def run(self, *arguments: object) -> str:
        """Run a command to its end, and say what time and memory that took."""
        began, peak = time.perf_counter(), 0
        with self.running(*arguments) as process:
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
                    peak = max(peak, megabytes(process))
                    process.wait(SECONDS_BETWEEN_SAMPLES)
            if process.returncode:
                sys.exit(f"goodfork {arguments[0]} failed.")
        return f"{time.perf_counter() - began:.1f} s, {peak:,} MB"


def megabytes(process: psutil.Process) -> int:
    """Resident, with its children's. What they share is counted for each."""
    family = (process, *process.children(recursive=True))
    return int(sum(member.memory_info().rss for member in family)) // 2**20
