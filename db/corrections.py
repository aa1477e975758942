"""Diners' labels on what the models read, and which of them count."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import delete
from sqlalchemy import select as select_columns
from sqlmodel import col, select

from db.catalogue import Review, fingerprint
from db.database import Database
from db.diner_tables import Label, Ruling

ENOUGH_DINERS, ENOUGH_SHARE = 3, 2 / 3


@dataclass(frozen=True, slots=True)
class Correction:
    """What some diners say that a stretch of a review says of a diet or a sub-topic."""

    review_fingerprint: int
    start: int
    topic: str
    verdict: str
    review_id: int
    place_id: int
    end: int
    agreeing: int
    disagreeing: int
    # The operator's word, if they have given it.
    accepted: bool | None

    @property
    def id(self) -> str:
        return f"{fingerprint(self.review_fingerprint, self.start, self.topic, self.verdict):016x}"[
            -8:
        ]

    @property
    def counts(self) -> bool:
        is_agreed = self.agreeing >= max(
            ENOUGH_DINERS, ENOUGH_SHARE * (self.agreeing + self.disagreeing)
        )
        return is_agreed if self.accepted is None else self.accepted


class Corrections:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> Iterator[Correction]:
        """Those on reviews that are still held."""
        tallies: defaultdict[tuple[int, int, str], Counter[str]] = defaultdict(Counter)
        about = {}
        rulings = defaultdict[tuple[int, int, str], dict[str, bool]](dict)
        with self._database.connection() as connection:
            for table in (Label, Ruling):
                query = select_columns(table, col(Review.id), col(Review.place_id)).join(
                    Review, (col(Review.fingerprint) == table.review) & ~col(Review.withdrawn)
                )
                for row in connection.execute(query):
                    key = row.review, row.start, row.topic
                    about[key] = row.id, row.place_id, row.end
                    tallies[key][row.verdict] += table is Label
                    if table is Ruling:
                        rulings[key][row.verdict] = row.accepted
        for key, tally in sorted(tallies.items()):
            for verdict, count in tally.most_common():
                # Accepting one verdict turns down its rivals.
                word = rulings[key].get(verdict, False if any(rulings[key].values()) else None)
                yield Correction(*key, verdict, *about[key], count, tally.total() - count, word)

    def rule(self, correction: Correction, accepted: bool) -> None:
        fields = {name: getattr(correction, name) for name in ("start", "end", "topic", "verdict")}
        ruling = Ruling(review=correction.review_fingerprint, accepted=accepted, **fields)
        on_the_quote = (
            col(getattr(Ruling, n)) == getattr(ruling, n) for n in ("review", "start", "topic")
        )
        with self._database.connection() as connection:
            if accepted:
                connection.execute(delete(Ruling).where(*on_the_quote))
            self._database.put(Ruling, [ruling.model_dump()])

    def fingerprint_of(self, review_id: int) -> int | None:
        with self._database.connection() as connection:
            return connection.scalar(select(Review.fingerprint).where(Review.id == review_id))
