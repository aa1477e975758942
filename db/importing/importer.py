"""Stream files into the catalogue, in whatever order they come."""

import io
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Never

from tqdm import tqdm

from db.catalogue import Catalogue, Place, Review, Row
from db.importing import values
from db.importing.columns import Columns, Kind
from db.importing.dates import Dates, UndecidedError
from db.importing.faults import FileError, RowError, SkipError
from db.importing.files import UNREADABLE, Member, files_in, members_of
from db.importing.hours import UNKNOWN_WEEK, Openings, hours_of
from db.importing.options import ImportOptions
from db.importing.places import place_row
from db.importing.records import JSON_SUFFIXES, TABLE_SUFFIXES, json_records, table_records
from db.importing.report import FileReport, ImportReport
from db.importing.reviews import place_id_in, review_row

ROWS_PER_TRANSACTION, CHARACTERS_PER_TRANSACTION = 10_000, 20_000_000
SPREADSHEETS = {".xlsx", ".xls", ".ods", ".numbers", ".parquet"}
ROWS_PER_TICK = 2000
_IDENTITY = ("name", "address", "city")
UNKNOWN_KIND = "not a place or a review"
NO_SUCH_PLACE = "its place is absent, or was skipped"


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
    dates: dict[str, Dates] = {}
    reading = _Reading(catalogue, options, dates)
    reading.read(files, quiet)
    if reading.has_learnt_too_late:
        reading = _Reading(catalogue, options, dates, reading.places)
        reading.read(files, quiet)
    report = reading.finish()
    report.places = catalogue.count(Place)
    report.reviews = catalogue.count(Review)
    report.new_places, report.new_reviews = report.places - places, report.reviews - reviews
    return report


class _Reading:
    """One pass over the files. What it learns too late for some rows, a second pass starts with."""

    def __init__(
        self,
        catalogue: Catalogue,
        options: ImportOptions,
        dates: dict[str, Dates],
        expected: dict[int, Row] | None = None,
    ) -> None:
        self._catalogue, self._options, self._dates = catalogue, options, dates
        self._columns = Columns(options.columns)
        self._report = ImportReport()
        self._began = time.time()
        self._held = {place.id: place for place in catalogue.places()}
        self._wanted = set(expected or ()) if options.replace else set(self._held)
        self.places: dict[int, Row] = {}
        self._hours: dict[int, list[Openings | None]] = {}
        self._reviews: list[Row] = []
        self._characters, self._has_places = 0, False
        self._missed_places: set[int] = set()
        self._undecided: dict[str, str] = {}

    @property
    def has_learnt_too_late(self) -> bool:
        is_decided = (self._dates[name].day_first is not None for name in self._undecided)
        return any(is_decided) or not self._missed_places.isdisjoint(self._wanted)

    def read(self, files: Sequence[Path], quiet: bool) -> None:
        size = sum(file.stat().st_size for file in files)
        with tqdm(desc="Importing", total=size, unit="B", unit_scale=True, disable=quiet) as bar:
            for file in files:
                self._read_file(file, bar)
        self._store_reviews()
        self._catalogue.put_places(list(self.places.values()))
        self._catalogue.put_hours(self._hours)

    def finish(self) -> ImportReport:
        report = self._report
        report.failures += self._undecided.values()
        report.failures += (f"No file has a column called {c!r}" for c in self._columns.unseen)
        # Places may all be left out on purpose, but with none at all something is amiss.
        if not (report.taken or (self._has_places and not report.bad_rows)):
            reasons = (reason for reason, _ in report.skipped.most_common(1))
            report.failures.append(f"Nothing was imported: {next(reasons, 'no file holds a row')}")
        if self._options.replace:
            is_unread = report.skipped[UNKNOWN_KIND] or report.passed_over.keys() & SPREADSHEETS
            is_whole = self.places and (report.taken["review"] or report.taken["tip"])
            if report.failures or report.bad_rows or is_unread or not is_whole:
                report.failures.append(
                    "Nothing was withdrawn: places or reviews are missing or unread"
                )
            else:
                self._catalogue.withdraw_all_but(self.places.keys(), self._began)
        return report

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
        if member.suffix not in JSON_SUFFIXES + TABLE_SUFFIXES:
            self._report.passed_over[member.suffix] += 1
            return
        report = FileReport(member.name)
        self._report.files.append(report)
        dates = self._dates.setdefault(member.name, Dates(self._options.day_first))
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
                try:
                    report.taken[self._take(record, where, dates, report)] += 1
                except SkipError as reason:
                    report.skipped[str(reason)] += 1
                except RowError as fault:
                    report.note_bad(where, str(fault))
                    if isinstance(fault, UndecidedError):
                        self._undecided.setdefault(member.name, f"{member.name}, {where}: {fault}")
                if not number % ROWS_PER_TICK:
                    tick()
        except (FileError, UnicodeError) as error:
            self._report.failures.append(f"{member.name}: {error}")
        finally:
            text.detach()

    def _take(self, record: Row | RowError, where: str, dates: Dates, report: FileReport) -> str:
        if isinstance(record, RowError):
            raise record
        layout = self._columns.layout(tuple(record))
        if layout.kind not in (Kind.PLACE, Kind.REVIEW, Kind.HOURS):
            raise SkipError(f"{layout.kind} rows are not needed" if layout.kind else UNKNOWN_KIND)
        fields = layout.fields(record)
        report.unread |= layout.unread
        if layout.kind is Kind.PLACE:
            self._has_places = True
            self._add_place(place_row(fields, self._options, layout.is_yelps), layout.is_yelps)
            return layout.kind
        place_id = place_id_in(fields, self._options.source)
        if place_id not in self._wanted:
            self._missed_places.add(place_id)
            raise SkipError(NO_SUCH_PLACE)
        if layout.kind is Kind.HOURS:
            self._hours[place_id] = hours_of(fields, is_yelps=True) or UNKNOWN_WEEK
            return layout.kind
        row = review_row(fields, place_id, dates, layout.names_reviewers, where)
        report.unsigned += values.is_spoilt(values.text(fields, "user_id"))
        self._add_review(row)
        return "tip" if row["source_id"].startswith("tip-") else layout.kind

    def _add_place(self, row: Row, is_yelps: bool) -> None:
        """Two places must never become one, or one's reviews would vouch for the other."""
        twin = self.places.get(row["id"])
        held = self._held.get(row["id"])
        if twin and not is_yelps and any(twin[name] != row[name] for name in _IDENTITY):
            raise RowError("another place in this import has its id, or its name and no id")
        # A place may be renamed, or move down the street, but not both at once.
        changes = sum(getattr(held, name) != row[name] for name in _IDENTITY) if held else 0
        if held and not is_yelps and (changes > 1 or held.city != row["city"]):
            raise RowError("another place has its id already; give these files a --source")
        if held and row["hours"] is None:
            # They may have come from a file of their own.
            row["hours"] = held.hours
        row["hours"] = row["hours"] or UNKNOWN_WEEK
        self.places[row["id"]] = row
        self._wanted.add(row["id"])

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
