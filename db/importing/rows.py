"""Take each record of an import into the catalogue, or account for it as skipped."""

import re
import time
from collections import defaultdict

from db.catalogue import Catalogue, Row
from db.importing import values
from db.importing.columns import Columns, Kind, Layout
from db.importing.dates import Dates, UndecidedError
from db.importing.faults import FieldError, RowError, SkipError
from db.importing.hours import UNKNOWN_WEEK, Openings, hours_of
from db.importing.options import ImportOptions
from db.importing.places import ElsewhereError
from db.importing.report import FileReport, ImportReport
from db.importing.reviews import review_row
from db.importing.roster import NO_SUCH_PLACE, Roster

ROWS_PER_TRANSACTION, CHARACTERS_PER_TRANSACTION = 10_000, 20_000_000
# A row is taken without any other field that cannot be read.
ESSENTIAL = {"place_id", "id", "review_id", "name", "address", "city", "is_open", "text"}
LONGEST_SHOWN = 40
UNKNOWN_KIND = "not a place or a review"
_HTML = re.compile(r"<br ?/?>|&(?:amp|quot|nbsp|#\d+);")


class Pass:
    """One pass over the rows. What it learns too late for some, a second pass starts with."""

    def __init__(
        self, catalogue: Catalogue, options: ImportOptions, first: "Pass | None" = None
    ) -> None:
        self._catalogue = catalogue
        self.columns = Columns(options.columns, bool(options.city))
        self.roster: Roster = Roster(catalogue.places(), options, first.roster if first else None)
        self.report = ImportReport()
        self.began = time.time()
        # By file: how it writes dates, and the first that could be read both ways.
        self._dates: dict[str, Dates] = (
            first._dates if first else defaultdict(lambda: Dates(options.day_first))
        )
        self.undecided: dict[str, str] = {}
        # Reviews bring their own places only if no row is a place, which takes a pass to know.
        self.has_places: bool = bool(first and first.has_places)
        self._is_first_pass, self._has_put_off = first is None, False
        self._hours: dict[int, list[Openings | None]] = {}
        self._reviews: list[Row] = []
        self._characters = 0

    @property
    def has_learnt_too_late(self) -> bool:
        is_decided = (self._dates[name].day_first is not None for name in self.undecided)
        return any(is_decided) or self._has_put_off or self.roster.came_too_late

    def store_the_rest(self) -> None:
        self._store_reviews()
        self._catalogue.put_places(list(self.roster.places.values()))
        self._catalogue.put_hours(self._hours)

    def take(self, record: Row | RowError, where: str, report: FileReport) -> None:
        try:
            if isinstance(record, RowError):
                raise record
            layout = self.columns.layout(tuple(record))
            if layout.kind not in (Kind.PLACE, Kind.REVIEW, Kind.HOURS):
                raise SkipError(
                    f"{layout.kind} rows are not needed" if layout.kind else UNKNOWN_KIND
                )
            report.unread |= layout.unread
            report.taken[self._take_what_reads(layout.fields(record), layout, where, report)] += 1
        except SkipError as reason:
            report.skipped[str(reason)] += 1
            if isinstance(reason, ElsewhereError):
                self.report.elsewhere[reason.city] += 1
            elif str(reason) == NO_SUCH_PLACE:
                report.first_stray = report.first_stray or where
        except RowError as fault:
            report.note_bad(where, str(fault))
            if isinstance(fault, UndecidedError):
                self.undecided.setdefault(report.name, f"{report.name}, {where}: {fault}")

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
            self.has_places = True
            self.roster.add(fields, layout.is_yelps)
            return layout.kind
        place_id = self._place_of(fields, layout)
        if layout.kind is Kind.HOURS:
            self._hours[place_id] = hours_of(fields, is_yelps=True) or UNKNOWN_WEEK
            return layout.kind
        row = review_row(fields, place_id, self._dates[report.name], layout.names_reviewers, where)
        report.unsigned += values.is_spoilt(values.text(fields, "user_id"))
        report.with_html += _holds_html(row["text"])
        self.report.texts += bool(row["text"])
        self._add_review(row)
        return "tip" if row["source_id"].startswith("tip-") else Kind.REVIEW

    def _place_of(self, fields: Row, layout: Layout) -> int:
        needs_every_place = layout.locates_its_place or layout.refers_by_name
        if needs_every_place and self._is_first_pass and not self.has_places:
            self._has_put_off = True
            raise SkipError(NO_SUCH_PLACE)
        if layout.locates_its_place and not self.has_places:
            return self.roster.add_from_review(fields, layout)
        return self.roster.place_of(fields)

    def _add_review(self, row: Row) -> None:
        row["imported_at"] = self.began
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


def _holds_html(text: str) -> bool:
    return (";" in text or "<" in text) and bool(_HTML.search(text))
