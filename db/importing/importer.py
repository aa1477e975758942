"""Stream files into the catalogue, in whatever order they come."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Never

from tqdm import tqdm

from db.catalogue import Catalogue, Place, Review
from db.importing.faults import FileError
from db.importing.files import UNREADABLE, Member, files_in, members_of
from db.importing.options import ImportOptions
from db.importing.records import JSON_SUFFIXES, TABLE_SUFFIXES, json_records, table_records
from db.importing.report import FileReport, ImportReport
from db.importing.rows import UNKNOWN_KIND, Pass

SPREADSHEETS = {".xlsx", ".xls", ".ods", ".numbers", ".parquet"}
# Such a file may be a table, or a readme.
PLAIN_TEXT = ".txt"
ROWS_PER_TICK = 2000


def import_paths(
    catalogue: Catalogue,
    paths: Sequence[Path],
    options: ImportOptions | None = None,
    quiet: bool = False,
) -> ImportReport:
    """Add the files' places, reviews and tips. Importing a file again changes nothing."""
    options, files = options or ImportOptions(), files_in(paths)
    places = catalogue.count(Place)
    reviews = catalogue.count(Review)
    rows = Pass(catalogue, options)
    _read(files, rows, options.encoding, quiet)
    if rows.has_learnt_too_late:
        rows = Pass(catalogue, options, rows)
        _read(files, rows, options.encoding, quiet)
    report = rows.report
    _note_failures(rows)
    if options.replace and (reason := _reason_to_keep(catalogue, rows)):
        report.failures.append(f"Nothing was withdrawn: {reason}")
    elif options.replace:
        catalogue.withdraw_all_but(rows.roster.places.keys(), rows.began)
    report.places = catalogue.count(Place)
    report.reviews = catalogue.count(Review)
    report.new_places, report.new_reviews = report.places - places, report.reviews - reviews
    return report


def _read(files: Sequence[Path], rows: Pass, encoding: str, quiet: bool) -> None:
    size = sum(file.stat().st_size for file in files)
    with tqdm(desc="Importing", total=size, unit="B", unit_scale=True, disable=quiet) as bar:
        for file in files:
            _read_file(file, rows, encoding, bar)
    rows.store_the_rest()


def _read_file(file: Path, rows: Pass, encoding: str, bar: "tqdm[Never]") -> None:
    before = bar.n
    try:
        with file.open("rb") as stream:
            for member in members_of(str(file), stream):
                _read_member(
                    member, rows, encoding, lambda: bar.update(before + stream.tell() - bar.n)
                )
    except UNREADABLE as error:
        rows.report.failures.append(f"{file}: {' '.join(str(error).split())}")
    bar.update(before + file.stat().st_size - bar.n)


def _read_member(member: Member, rows: Pass, encoding: str, tick: Callable[[], object]) -> None:
    if member.suffix not in (*JSON_SUFFIXES, *TABLE_SUFFIXES, PLAIN_TEXT):
        rows.report.passed_over[member.suffix] += 1
        return
    report = FileReport(member.name)
    rows.report.files.append(report)
    # Bytes that cannot be decoded spoil their own row, and no other.
    text = io.TextIOWrapper(member.stream, encoding, "surrogateescape", newline="")
    if member.suffix in JSON_SUFFIXES:
        records = json_records(text)
    else:
        records = table_records(text, lambda names: bool(rows.columns.layout(names).kind))
    try:
        for number, (where, record) in enumerate(records):
            rows.take(record, where, report)
            if not number % ROWS_PER_TICK:
                tick()
    except (FileError, UnicodeError) as error:
        if member.suffix == PLAIN_TEXT and not (report.taken or report.skipped):
            rows.report.files.remove(report)
            rows.report.passed_over[member.suffix] += 1
        else:
            rows.report.failures.append(f"{member.name}: {error}")
    finally:
        text.detach()


def _note_failures(rows: Pass) -> None:
    report = rows.report
    if not report.took_reviews:
        spreadsheets = report.passed_over.keys() & SPREADSHEETS
        report.failures += (f"Save the *{suffix} file as CSV" for suffix in spreadsheets)
    report.failures += rows.undecided.values()
    report.failures += (f"No file has a column called {c!r}" for c in rows.columns.unseen)
    # Places may all be left out on purpose, but with none at all something is amiss.
    if not (report.taken or ((rows.has_places or report.elsewhere) and not report.bad_rows)):
        reasons = (reason for reason, _ in report.skipped.most_common(1))
        report.failures.append(f"Nothing was imported: {next(reasons, 'no file holds a row')}")


def _reason_to_keep(catalogue: Catalogue, rows: Pass) -> str:
    report = rows.report
    if report.failures or report.passed_over.keys() & SPREADSHEETS:
        return "a file was not read to its end"
    if report.bad_rows or report.skipped[UNKNOWN_KIND]:
        return "some rows could not be read"
    if not (rows.roster.places and report.took_reviews):
        return "the files do not hold both places and reviews"
    return "no review has text" if not report.texts and catalogue.has_text() else ""
