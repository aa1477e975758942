"""The commands that change what the home holds."""

import sys
from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from db.backup import back_up, restore
from db.errors import DataError
from db.importing.importer import import_paths
from db.importing.options import ImportOptions
from scripts.settings import open_home

if TYPE_CHECKING:
    from index.workers import Workers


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

    home = open_home()
    with _workers(args.spark, home.folder) as workers:
        manifest, read = build(
            home.imported, args.encoder, args.full, workers=workers, enough_votes=args.votes
        )
    places = sum(city.places for city in manifest.cities)
    print(
        f"Published. Places: {places:,}; cities: {len(manifest.cities):,}; "
        f"reviews: {manifest.reviews:,}; sentences: {manifest.sentences:,}; "
        f"regions: {len(manifest.regions):,}, of which read afresh: {read:,}"
    )


def _workers(spark_master: str | None, home: Path) -> "AbstractContextManager[Workers | None]":
    if not spark_master:
        return nullcontext()
    if not find_spec("pyspark"):
        raise DataError("--spark needs the spark extra: pip install '.[spark]'")
    from index.spark import spark_workers

    return spark_workers(spark_master, home)


def tune(args: Namespace) -> None:
    from index.tuning import grid, trials

    corpus, scores = open_home().imported, {}
    print("rank  regularisation  iterations  NDCG@10")
    for tuning, score in trials(
        corpus, grid(args.ranks, args.regularisations, args.iterations), args.seed
    ):
        scores[tuning] = score
        settings = f"{tuning.rank:4}{tuning.regularisation:16g}{tuning.iterations:12}"
        print(f"{settings}{score:9.4f}", flush=True)
    best = max(scores, key=scores.__getitem__)
    best.save(corpus.folder)
    print(f"Kept {best}. Run `goodfork build` to use it.")


def backup(args: Namespace) -> None:
    print(f"Wrote {args.file}. {_row_counts(back_up(open_home().diners.database, args.file))}")


def restore_backup(args: Namespace) -> None:
    print(f"Restored. {_row_counts(restore(open_home().diners.database, args.file))}")


def _row_counts(counts: dict[str, int]) -> str:
    return "Rows: " + "; ".join(f"{table} {count:,}" for table, count in counts.items())
