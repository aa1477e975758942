"""Read one field of a record, as people and spreadsheets write it."""

import ast
import re
from functools import lru_cache

from db.catalogue import Row
from db.importing.faults import FieldError, RowError, SkipError

# What a spreadsheet makes of an id that starts with a minus sign.
SPOILT = ("#NAME?", "#VALUE!", "#REF!")
NOTHING = frozenset({"", "none", "null", "nan", "na", "n/a", "#n/a", "unknown", "-", "?"})
YES = {"true", "t", "yes", "y", "1", "1.0", "✓", "✔", "open"}
NO = {"false", "f", "no", "n", "0", "0.0", "closed"}
LONGEST_LITERAL = 10_000
_THOUSANDS = re.compile(r"\d{1,3}(?:[,.'\s]\d{3})+")
_STARS_DRAWN = re.compile("([★⭐]+)☆*")
_OUT_OF_FIVE = re.compile(r"(?<=\d) ?(?:(?:/|of|out of) ?5(?:\.0)?)? ?(?:stars?|★)?$", re.I)
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


def text(record: Row, field: str) -> str:
    value = record.get(field)
    if type(value) is str:
        # PostgreSQL cannot store NUL.
        return value.replace("\0", " ")
    if isinstance(value, dict | list):
        raise FieldError(field, "text")
    return "" if value is None else str(value).removesuffix(".0")


def line(record: Row, field: str) -> str:
    """On one line, and without the quotation marks that Kaggle's files put around it."""
    words = " ".join(text(record, field).split())
    if words in ("NULL", "null", "N/A", "n/a", "NaN", "nan", "None"):
        return ""
    return words[1:-1].strip() if re.fullmatch('"[^"]*"', words) else words


def is_spoilt(value: str) -> bool:
    """Whether a spreadsheet, or a float, has made one id of several."""
    return value in SPOILT or ("+" in value and bool(_ROUNDED_ID.fullmatch(value)))


def identifier(record: Row, field: str) -> str:
    value = text(record, field).strip()
    if is_spoilt(value):
        what = value if value in SPOILT else "a rounded number"
        raise SkipError(f"its {field} was turned into {what} by a spreadsheet")
    return "" if len(value) < 5 and value.lower() in NOTHING else value


def number(record: Row, field: str, least: float, most: float) -> float | None:
    value = record.get(field)
    if isinstance(value, str):
        # None of these numbers reaches a thousand, so a comma can only be the decimal mark.
        value = value.strip().replace(",", ".").replace("−", "-")
        value = None if value.lower() in NOTHING else value
    if value is None:
        return None
    try:
        amount = float(value)
    except (TypeError, ValueError, OverflowError):
        raise FieldError(field, "a number") from None
    if not least <= amount <= most:
        raise RowError(f"{field} is not between {least} and {most}")
    return amount


def stars(record: Row) -> float | None:
    """From 4, "4/5", "4 stars" or "★★★★☆". Some sources write 0 for none."""
    written = record.get("stars")
    if isinstance(written, str):
        drawn = _STARS_DRAWN.fullmatch(written.strip())
        record = {"stars": len(drawn[1]) if drawn else _OUT_OF_FIVE.sub("", written.strip())}
    return number(record, "stars", 0, 5) or None


def count(record: Row, field: str) -> int | None:
    value = record.get(field)
    if value is None:
        return None
    if isinstance(value, str) and _THOUSANDS.fullmatch(value.strip()):
        record = {field: re.sub(r"\D", "", value)}
    # Yelp's own files hold a few votes of -1.
    amount = number(record, field, -1, 10**9)
    return None if amount is None else max(0, int(amount))


def yes_or_no(record: Row, field: str) -> bool | None:
    word = text(record, field).strip().lower()
    if word not in (*NOTHING, *YES, *NO):
        raise FieldError(field, "yes or no")
    return None if word in NOTHING else word in YES


def literal(value: object) -> object:
    """Some releases hold Python's own spelling of a value, such as u'free', as text."""
    return _evaluated(value) if isinstance(value, str) and len(value) < LONGEST_LITERAL else value


@lru_cache(maxsize=4096)
def _evaluated(written: str) -> object:
    try:
        return ast.literal_eval(written) if written.startswith(("{", "[", "u'", "'")) else written
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return written
