"""Stream files of JSON lines into the catalogue, and account for every line."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import orjson
from tqdm import tqdm

from db import yelp
from db.catalogue import Catalogue, Place, Review, Row
from db.errors import DataError

SUFFIXES = (".json", ".jsonl", ".ndjson")
ROWS_PER_TRANSACTION = 20_000
BAD_LINES_NAMED = 10
NOT_AN_OBJECT = "not one JSON object on one line"


@dataclass
class ImportReport:
    """Every line that is not blank is counted once, as taken or as skipped."""

    taken: Counter[str] = field(default_factory=Counter)
    skipped: Counter[tuple[str, str]] = field(default_factory=Counter)
    bad_lines: list[str] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)
    new_places: int = 0
    new_reviews: int = 0


def import_paths(
    catalogue: Catalogue, paths: Sequence[Path], source: str = yelp.SOURCE, quiet: bool = False
) -> ImportReport:
    """Add the files' places, reviews and tips. Importing a file again changes nothing."""
    report = ImportReport()
    files = _files(paths, report)
    places_before, reviews_before = catalogue.count(Place), catalogue.count(Review)
    # Places go first, so that files and lines may come in any order.
    _in_batches(_places(files, source), catalogue.put_places)
    size = sum(file.stat().st_size for file in files)
    with tqdm(desc="Importing", total=size, unit="B", unit_scale=True, disable=quiet) as progress:
        reviews = _reviews(files, source, catalogue.place_ids(), report, progress.update)
        _in_batches(reviews, catalogue.put_reviews)
    report.new_places = catalogue.count(Place) - places_before
    report.new_reviews = catalogue.count(Review) - reviews_before
    return report


def _files(paths: Sequence[Path], report: ImportReport) -> list[Path]:
    files: list[Path] = []
    for path in paths:
        if path.is_dir():
            for file in sorted(filter(Path.is_file, path.rglob("*"))):
                is_json = file.suffix.lower() in SUFFIXES and not file.name.startswith(".")
                (files if is_json else report.passed_over).append(file)
        elif path.is_file():
            files.append(path)
        else:
            raise DataError(f"No such file or folder: {path}")
    if not files:
        raise DataError(f"No files of JSON lines (*.json, *.jsonl) in {paths[0]}")
    return list(dict.fromkeys(file.resolve() for file in files))


def _lines(file: Path) -> Iterator[str]:
    # Bytes that are not UTF-8 spoil their own line, which the JSON parser refuses, and no other.
    with file.open(encoding="utf-8-sig", errors="surrogateescape") as lines:
        yield from lines


def _record(line: str) -> Row:
    try:
        record = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise ValueError("not UTF-8" if "UTF-8" in error.msg else NOT_AN_OBJECT) from None
    if not isinstance(record, dict):
        raise ValueError(NOT_AN_OBJECT)
    return record


def _places(files: Sequence[Path], source: str) -> Iterator[Row]:
    for file in files:
        for line in _lines(file):
            if '"categories"' in line:
                # The second pass reports what is wrong with a line.
                with suppress(ValueError, yelp.SkipError):
                    record = _record(line)
                    if yelp.kind_of(record) == "business":
                        yield yelp.place_row(record, source)


def _reviews(
    files: Sequence[Path],
    source: str,
    place_ids: set[int],
    report: ImportReport,
    advance: Callable[[int], object],
) -> Iterator[Row]:
    imported_at = time.time()
    for file in files:
        for number, line in enumerate(_lines(file), 1):
            advance(len(line))
            if line.isspace():
                continue
            kind = "line"
            try:
                record = _record(line)
                kind = yelp.kind_of(record) or kind
                if kind == "line":
                    raise yelp.SkipError("not a business, review or tip")
                if kind == "business":
                    yelp.place_row(record, source)
                else:
                    row = yelp.review_row(record, source)
                    if row["place_id"] not in place_ids:
                        raise yelp.SkipError("its business is absent or not a place to eat")
                    yield row | {"imported_at": imported_at}
                report.taken[kind] += 1
            except yelp.SkipError as reason:
                report.skipped[kind, str(reason)] += 1
            except ValueError as fault:
                report.skipped[kind, str(fault)] += 1
                if len(report.bad_lines) < BAD_LINES_NAMED:
                    report.bad_lines.append(f"{file}, line {number}: {fault}")


def _in_batches(rows: Iterable[Row], put: Callable[[Sequence[Row]], None]) -> None:
    batch = []
    for row in rows:
        batch.append(row)
        if len(batch) == ROWS_PER_TRANSACTION:
            put(batch)
            batch = []
    put(batch)
