"""Time each feature through each interface, on a scratch home built from the given files."""

import argparse
import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.startup import DEMO_DATA
from index.guide import Guides
from scripts.arguments import up_to
from scripts.benchmark import building, command_line, telegram, web
from scripts.benchmark.product import Product
from scripts.benchmark.results import Results
from scripts.benchmark.workload import Workload

PARTS = ("rebuild", "command-line", "telegram", "web", "load")
# The benchmark adds reviews and answers waiting updates, so it must never be given a real home.
MARK = "benchmark-home"


def measure(args: argparse.Namespace, folder: Path) -> Results:
    if folder.exists() and any(folder.iterdir()) and not (folder / MARK).exists():
        sys.exit(f"{folder} holds something else. Name a new folder.")
    product, results = Product(folder), Results()
    (folder / MARK).touch()
    guides = Guides(product.home.imported)
    if guides.corpus.scores.current() is None:
        building.time_first_build(product, args.files, results)
    if "rebuild" in args.only:
        building.time_rebuild(product, guides.current(), results)

    def workload() -> Workload:
        return Workload(guides.current(), args.rounds, args.seed)

    if "command-line" in args.only:
        command_line.time_commands(product, workload(), results)
        command_line.time_chat(product, workload(), results)
    if "telegram" in args.only:
        asyncio.run(telegram.time_turns(product, workload(), results))
    if "web" in args.only:
        web.time_requests(product, workload(), results)
    if "load" in args.only:
        asyncio.run(telegram.hold_load(product, workload(), results))
    return results


def main() -> None:
    parser = argparse.ArgumentParser("python -m scripts.benchmark", description=__doc__)
    option = parser.add_argument
    option("files", nargs="*", type=Path, default=[DEMO_DATA], help="by default the demo's")
    option("--home", type=Path, help="build there and keep it, or use what was built there before")
    option("--only", nargs="+", choices=PARTS, default=PARTS)
    option("--rounds", type=up_to(1000), default=40, help="how often to time each feature")
    option("--seed", type=int, default=0, help="each gives other questions")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        print(measure(args, args.home or Path(scratch)))


if __name__ == "__main__":
    main()
