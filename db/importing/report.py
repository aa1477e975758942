"""The account of an import, in which every row is either taken or skipped for a reason."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

BAD_ROWS_NAMED, COLUMNS_NAMED, CITIES_NAMED = 10, 20, 10


@dataclass(slots=True)
class FileReport:
    name: str
    # By kind, and by reason. Blank rows, titles and headers are in neither.
    taken: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    # Rows that were taken without their reviewer, whose id a spreadsheet had spoilt.
    unsigned: int = 0
    # By field, the rows that were taken without it, and what was wrong with the first.
    lacking: Counter[str] = field(default_factory=Counter)
    first_lack: dict[str, str] = field(default_factory=dict)
    with_html: int = 0
    # The first row whose place was not found.
    first_stray: str = ""
    unread: set[str] = field(default_factory=set)
    bad_rows: list[str] = field(default_factory=list)

    def note_bad(self, where: str, reason: str) -> None:
        self.skipped[reason] += 1
        if len(self.bad_rows) < BAD_ROWS_NAMED:
            self.bad_rows.append(f"{self.name}, {where}: {reason}")


@dataclass(slots=True)
class ImportReport:
    files: list[FileReport] = field(default_factory=list)
    # By suffix: files that hold neither JSON nor a table.
    passed_over: Counter[str] = field(default_factory=Counter)
    # Why some file, or the import as a whole, could not be finished.
    failures: list[str] = field(default_factory=list)
    # The cities of the places that were left out for being elsewhere.
    elsewhere: Counter[str] = field(default_factory=Counter)
    texts: int = 0
    places: int = 0
    reviews: int = 0
    new_places: int = 0
    new_reviews: int = 0

    @property
    def taken(self) -> Counter[str]:
        return sum((file.taken for file in self.files), Counter())

    @property
    def took_reviews(self) -> bool:
        return bool(self.taken["review"] or self.taken["tip"])

    @property
    def skipped(self) -> Counter[str]:
        return sum((file.skipped for file in self.files), Counter())

    @property
    def bad_rows(self) -> list[str]:
        return [row for file in self.files for row in file.bad_rows]

    def lines(self) -> Iterator[str]:
        for file in self.files:
            taken, skipped = file.taken.total(), file.skipped.total()
            yield f"{file.name}: rows {taken + skipped:,}; taken {taken:,}; skipped {skipped:,}"
            yield from (f"  {count:,} skipped: {why}" for why, count in file.skipped.most_common())
            if file.first_stray:
                yield f"  The first without its place: {file.first_stray}"
            for name, count in file.lacking.items():
                yield f"  {count:,} taken without their {name}, first at {file.first_lack[name]}"
            if file.with_html:
                yield f"  {file.with_html:,} hold HTML such as <br>, which diners will see"
            if file.unread:
                yield f"  Columns not read: {', '.join(sorted(file.unread)[:COLUMNS_NAMED])}"
            if file.unsigned:
                yield f"  {file.unsigned:,} taken without a reviewer, whose id was spoilt"
        for suffix, count in self.passed_over.items():
            yield f"Files passed over, as neither JSON nor CSV: {count:,} (*{suffix})"
        if self.elsewhere and not self.taken:
            cities = (city for city, _ in self.elsewhere.most_common(CITIES_NAMED))
            yield f"No place is where you asked. Most are in: {'; '.join(cities)}"
        if self.taken["review"] and not self.texts:
            yield "No review has any text. If a column holds it, give --column text=COLUMN"
        yield "Took " + "; ".join(f"{k}s: {self.taken[k]:,}" for k in ("place", "review", "tip"))
        yield (
            f"The catalogue now has places: {self.places:,} ({self.new_places:+,}); "
            f"reviews and tips: {self.reviews:,} ({self.new_reviews:+,})"
        )
