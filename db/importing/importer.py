"""Stream files into the catalogue, in whatever order they come."""

import io
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Never

from tqdm import tqdm

from db.catalogue import Catalogue, Place, Review, Row
from db.importing import values
from db.importing.columns import Columns, Kind, Layout
from db.importing.dates import Dates, UndecidedError
from db.importing.faults import FieldError, FileError, RowError, SkipError
from db.importing.files import UNREADABLE, Member, files_in, members_of
from db.importing.hours import UNKNOWN_WEEK, Openings, hours_of
from db.importing.options import ImportOptions
from db.importing.places import ElsewhereError
from db.importing.records import JSON_SUFFIXES, TABLE_SUFFIXES, json_records, table_records
from db.importing.report import FileReport, ImportReport
from db.importing.reviews import review_row
from db.importing.roster import NO_SUCH_PLACE, Roster

ROWS_PER_TRANSACTION, CHARACTERS_PER_TRANSACTION = 10_000, 20_000_000
SPREADSHEETS = {".xlsx", ".xls", ".ods", ".numbers", ".parquet"}
ROWS_PER_TICK = 2000
# Such a file may be a table, or a readme.
PLAIN_TEXT = ".txt"
# A row is taken without any other field that cannot be read.
ESSENTIAL = {"place_id", "id", "review_id", "name", "address", "city", "is_open", "text"}
LONGEST_SHOWN = 40
UNKNOWN_KIND = "not a place or a review"
_HTML = re.compile(r"<br ?/?>|&(?:amp|quot|nbsp|#\d+);")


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
    reading = _Reading(catalogue, options)
    reading.read(files, quiet)
    if reading.has_learnt_too_late:
        reading = _Reading(catalogue, options, reading)
        reading.read(files, quiet)
    report = reading.finish()
    report.places = catalogue.count(Place)
    report.reviews = catalogue.count(Review)
    report.new_places, report.new_reviews = report.places - places, report.reviews - reviews
    return report


class _Reading:
    """One pass over the files. What it learns too late for some rows, a second pass starts with."""

    def __init__(
        self, catalogue: Catalogue, options: ImportOptions, first_pass: "_Reading | None" = None
    ) -> None:
        self._catalogue, self._options = catalogue, options
        self._dates: dict[str, Dates] = first_pass._dates if first_pass else {}
        self._columns = Columns(options.columns, bool(options.city))
        self._report = ImportReport()
        self._began = time.time()
        earlier = first_pass._roster if first_pass else None
        self._roster: Roster = Roster(catalogue.places(), options, earlier)
        self._hours: dict[int, list[Openings | None]] = {}
        self._reviews: list[Row] = []
        self._characters = 0
        self._undecided: dict[str, str] = {}
        # Reviews bring their own places only if no row is a place, which takes a pass to know.
        self._has_places: bool = bool(first_pass and first_pass._has_places)
        self._is_first_pass, self._has_put_off = first_pass is None, False

    @property
    def has_learnt_too_late(self) -> bool:
        is_decided = (self._dates[name].day_first is not None for name in self._undecided)
        return any(is_decided) or self._has_put_off or self._roster.came_too_late

    def read(self, files: Sequence[Path], quiet: bool) -> None:
        size = sum(file.stat().st_size for file in files)
        with tqdm(desc="Importing", total=size, unit="B", unit_scale=True, disable=quiet) as bar:
            for file in files:
                self._read_file(file, bar)
        self._store_reviews()
        self._catalogue.put_places(list(self._roster.places.values()))
        self._catalogue.put_hours(self._hours)

    def finish(self) -> ImportReport:
        report = self._report
        report.failures += self._undecided.values()
        report.failures += (f"No file has a column called {c!r}" for c in self._columns.unseen)
        # Places may all be left out on purpose, but with none at all something is amiss.
        if not (report.taken or ((self._has_places or report.elsewhere) and not report.bad_rows)):
            reasons = (reason for reason, _ in report.skipped.most_common(1))
            report.failures.append(f"Nothing was imported: {next(reasons, 'no file holds a row')}")
        has_reviews = bool(report.taken["review"] or report.taken["tip"])
        if not has_reviews:
            spreadsheets = report.passed_over.keys() & SPREADSHEETS
            report.failures[:0] = (f"Save the *{suffix} file as CSV" for suffix in spreadsheets)
        if self._options.replace:
            if doubt := self._reason_to_keep(has_reviews):
                report.failures.append(f"Nothing was withdrawn: {doubt}")
            else:
                self._catalogue.withdraw_all_but(self._roster.places.keys(), self._began)
        return report

    def _reason_to_keep(self, has_reviews: bool) -> str:
        report = self._report
        if report.failures or report.passed_over.keys() & SPREADSHEETS:
            return "a file was not read to its end"
        if report.bad_rows or report.skipped[UNKNOWN_KIND]:
            return "some rows could not be read"
        if not (self._roster.places and has_reviews):
            return "the files do not hold both places and reviews"
        return "no review has text" if not report.texts and self._catalogue.has_text() else ""

    def _read_file(self, file: Path, bar: "tqdm[Never]") -> None:
        before = bar.n
        try:
            with file.open("rb") as stream:
                for member in members_of(str(file), stream):
                    self._read_member(member, lambda: bar.update(before + stream.tell() - bar.n))
        except UNREADABLE as error:
            self._report.failures.append(f"{file}: {' '.join(str(error).split())}")
        bar.update(before + file.stat().st_size - bar.n)

    def _read_member(self, member: Member, tick: Callable[[], object]) -> None:
        if member.suffix not in (*JSON_SUFFIXES, *TABLE_SUFFIXES, PLAIN_TEXT):
            self._report.passed_over[member.suffix] += 1
            return
        report = FileReport(member.name)
        self._report.files.append(report)
        self._dates.setdefault(member.name, Dates(self._options.day_first))
        # Bytes that cannot be decoded spoil their own row, and no other.
        text = io.TextIOWrapper(
            member.stream, self._options.encoding, "surrogateescape", newline=""
        )
        if member.suffix in JSON_SUFFIXES:
            records = json_records(text)
        else:
            records = table_records(text, lambda names: bool(self._columns.layout(names).kind))
        try:
            for number, (where, record) in enumerate(records):
                self._account_for(record, where, report)
                if not number % ROWS_PER_TICK:
                    tick()
        except (FileError, UnicodeError) as error:
            if member.suffix == PLAIN_TEXT and not (report.taken or report.skipped):
                self._report.files.remove(report)
                self._report.passed_over[member.suffix] += 1
            else:
                self._report.failures.append(f"{member.name}: {error}")
        finally:
            text.detach()

    def _account_for(self, record: Row | RowError, where: str, report: FileReport) -> None:
        try:
            if isinstance(record, RowError):
                raise record
            layout = self._columns.layout(tuple(record))
            if layout.kind not in (Kind.PLACE, Kind.REVIEW, Kind.HOURS):
                raise SkipError(
                    f"{layout.kind} rows are not needed" if layout.kind else UNKNOWN_KIND
                )
            report.unread |= layout.unread
            report.taken[self._take_what_reads(layout.fields(record), layout, where, report)] += 1
        except SkipError as reason:
            report.skipped[str(reason)] += 1
            if isinstance(reason, ElsewhereError):
                self._report.elsewhere[reason.city] += 1
            elif str(reason) == NO_SUCH_PLACE:
                report.first_stray = report.first_stray or where
        except RowError as fault:
            report.note_bad(where, str(fault))
            if isinstance(fault, UndecidedError):
                self._undecided.setdefault(report.name, f"{report.name}, {where}: {fault}")

    def _take_what_reads(self, fields: Row, layout: Layout, where: str, report: FileReport) -> str:
        """A report of harm is worth having without its date."""
        try:
            return self._take(fields, layout, where, report)
        except FieldError as fault:
            if fault.field in ESSENTIAL or fault.field not in fields:
                raise
            written = repr(fields.pop(fault.field))[:LONGEST_SHOWN]
            try:
                kind = self._take_what_reads(fields, layout, where, report)
            except SkipError:
                raise fault from None
            report.lacking[fault.field] += 1
            report.first_lack.setdefault(fault.field, f"{where}: {fault}: {written}")
            return kind

    def _take(self, fields: Row, layout: Layout, where: str, report: FileReport) -> str:
        if layout.kind is Kind.PLACE:
            self._has_places = True
            self._roster.add(fields, layout.is_yelps)
            return layout.kind
        place_id = self._place_of(fields, layout)
        if layout.kind is Kind.HOURS:
            self._hours[place_id] = hours_of(fields, is_yelps=True) or UNKNOWN_WEEK
            return layout.kind
        row = review_row(fields, place_id, self._dates[report.name], layout.names_reviewers, where)
        report.unsigned += values.is_spoilt(values.text(fields, "user_id"))
        report.with_html += bool(_HTML.search(row["text"]))
        self._report.texts += bool(row["text"])
        self._add_review(row)
        return "tip" if row["source_id"].startswith("tip-") else Kind.REVIEW

    def _place_of(self, fields: Row, layout: Layout) -> int:
        needs_every_place = layout.locates_its_place or layout.refers_by_name
        if needs_every_place and self._is_first_pass and not self._has_places:
            self._has_put_off = True
            raise SkipError(NO_SUCH_PLACE)
        if layout.locates_its_place and not self._has_places:
            return self._roster.add_from_review(fields, layout)
        return self._roster.place_of(fields)

    def _add_review(self, row: Row) -> None:
        row["imported_at"] = self._began
        self._reviews.append(row)
        self._characters += len(row["text"])
        if (
            len(self._reviews) == ROWS_PER_TRANSACTION
            or self._characters > CHARACTERS_PER_TRANSACTION
        ):
            self._store_reviews()

    def _store_reviews(self) -> None:
        self._catalogue.put_reviews(self._reviews)
        self._reviews, self._characters = [], 0
