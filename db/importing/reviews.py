"""Turn a record of a review, a tip or a bare rating into its row of the catalogue."""

from db.catalogue import LONGEST_REVIEW, Row, fingerprint, pseudonym
from db.importing import values
from db.importing.dates import Dates
from db.importing.faults import RowError, SkipError
from db.importing.options import NAMES

_NOBODY = frozenset(NAMES["nobody"])


def review_row(record: Row, place_id: int, dates: Dates, names_reviewers: bool, where: str) -> Row:
    text = values.text(record, "text")
    stars = values.stars(record)
    if stars is None and not text.strip():
        raise SkipError("neither text nor stars")
    if len(text) > LONGEST_REVIEW:
        raise RowError(f"text is longer than {LONGEST_REVIEW:,} characters")
    # One file's line ends must not make another version of a review.
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    is_lost = values.is_spoilt(values.text(record, "user_id").strip())
    reviewer = None if is_lost else values.identifier(record, "user_id") or None
    if reviewer and names_reviewers:
        reviewer = None if reviewer.casefold() in _NOBODY else pseudonym(reviewer)
    date = dates.read(values.text(record, "date"))
    source_id = values.identifier(record, "review_id" if "review_id" in record else "id")
    if not source_id and not (text or reviewer):
        # Nothing but its place in the file tells it from the next.
        source_id = f"rating-{fingerprint(place_id, date, stars, where):x}"
    elif not source_id:
        source_id = (
            f"{'review' if stars else 'tip'}-{fingerprint(place_id, reviewer, date, text):x}"
        )
    votes = values.literal(record.get("votes"))
    votes = votes if isinstance(votes, dict) else record
    return {
        "fingerprint": fingerprint(place_id, source_id, stars, text),
        "place_id": place_id,
        "source_id": source_id,
        "reviewer": reviewer,
        "stars": stars,
        "date": date,
        "text": text,
        "useful": values.count(votes, "useful"),
        "funny": values.count(votes, "funny"),
        "cool": values.count(votes, "cool"),
        "withdrawn": False,
    }
