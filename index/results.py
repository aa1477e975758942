"""What a search gives back, as plain data."""

import datetime as dt
from dataclasses import dataclass
from typing import NamedTuple

from db.catalogue import Place
from index.history import Opinion
from index.verdicts import Verdict
from nlp.question.request import Request


class Span(NamedTuple):
    review: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Quote:
    """A verbatim stretch of a review."""

    review_id: str
    text: str
    date: dt.date | None
    # Where it lies in the catalogue, unless one of goodfork's own diners wrote it.
    span: Span | None = None
    by_diner: bool = False


@dataclass(frozen=True, slots=True)
class Reading:
    """What a model took a quote to say of a diet or a sub-topic."""

    quote: Quote
    span: Span
    topic: str
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Evidence:
    """What the reviewers of one place report about one need. `bad` includes the incidents."""

    need: str
    good: int = 0
    bad: int = 0
    incidents: int = 0
    listed: bool = False
    # None when there is no evidence.
    score: float | None = None
    confirmed: bool = False
    # The good reports are all about other dishes than the one asked for.
    off_the_subject: bool = False
    precautions: tuple[str, ...] = ()
    latest: dt.date | None = None
    quote: Quote | None = None
    complaint: Quote | None = None
    # goodfork's own diners are counted and quoted apart.
    diners_good: int = 0
    diners_bad: int = 0
    diners_incidents: int = 0
    diner_quote: Quote | None = None


@dataclass(frozen=True, slots=True)
class AspectScore:
    aspect: str
    praise: int
    blame: int
    score: float
    badge: int


@dataclass(frozen=True, slots=True)
class Pick:
    place: Place
    city: str
    stars: float | None
    reviews: int
    aspects: tuple[AspectScore, ...]
    evidence: tuple[Evidence, ...] = ()
    # For the needs that have no evidence: reports on the nearest need that has some.
    related: tuple[Evidence, ...] = ()
    # For what was asked besides the diets.
    quote: Quote | None = None
    warnings: tuple[Quote, ...] = ()
    # Limits of the request, by name, that the data cannot check for this place.
    unknown: tuple[str, ...] = ()
    distance_km: float | None = None
    # It has a report of harm on a strict need, and so comes after all that have none.
    held_back: bool = False
    # In a recommendation: the liked place that speaks most for it, and the diner's likely stars.
    because: Opinion | None = None
    expected_stars: float | None = None

    @property
    def confirmed(self) -> bool:
        return all(evidence.confirmed for evidence in self.evidence)

    @property
    def quotes(self) -> list[Quote]:
        quotes = [*(evidence.quote for evidence in self.evidence + self.related), self.quote]
        quotes += [evidence.diner_quote for evidence in self.evidence]
        return list(dict.fromkeys(filter(None, quotes)))


@dataclass(frozen=True, slots=True)
class Answer:
    request: Request
    # The confirmed ones come first, and those held back last.
    picks: tuple[Pick, ...] = ()
    offset: int = 0
    has_more: bool = False
    # With no picks: the limits of which lifting any one would give some.
    blockers: tuple[str, ...] = ()
    # Words of the request that no review of any fitting place holds.
    unmentioned: tuple[str, ...] = ()
    # How many places would be confirmed, but for a report of harm on a strict need.
    held_back: int = 0


@dataclass(frozen=True, slots=True)
class Profile:
    """All that is known of one place."""

    pick: Pick
    # Each with the number of reviews that praise it, and one of them.
    dishes: tuple[tuple[str, int, Quote], ...]
    praise: Quote | None
    criticism: Quote | None
    # The stars and texts of goodfork's own diners, newest first.
    by_diners: tuple[tuple[int, Quote], ...]
