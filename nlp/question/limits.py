"""Read a question's limits on price, stars and opening time."""

import re
from bisect import bisect_left

from nlp.question.request import DAY, Day, When
from nlp.question.sheet import NUMBERS, PHRASES, Sheet

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
HIGHLY_RATED, MOST_STARS_ASKED = 4.0, 4.5
TIMES_OF_DAY = {"morning": 555, "afternoon": 900, "evening": 1170, "night": 1170, "noon": 720}
TIME_TO_EAT = 30
LATE, EARLY = 22 * 60 + 30, 7 * 60
DEAD_OF_NIGHT = DAY + 4 * 60

_PRICE = PHRASES["price"]
_AT_MOST = r"under|below|less than|max|maximum|up to|at most|no more than|not over|around|about|for"
_DAY = r"(?:on |this |next )?(mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(days?)?"
_CLOCK = r"(\d{1,2})(?::(\d\d))?(?: ?([ap]m)| o'?clock)?"


def read_price(sheet: Sheet) -> tuple[int | None, int | None]:
    """The least and the most, in bands from 1 to 4."""
    least = most = None
    amount = r"\$ (\d+(?:\.\d+)?)|(\d+) (?:\$|dollars?|bucks|quid|pounds|euros?)(?! signs?)"
    amount += r"|(?:(?<=under )|(?<=below ))(\d+)(?! (?:miles?|mi|km|min\w*|hours?|stars?|cal\w*))"
    for match in sheet.take(
        rf"(?:(?:{_AT_MOST}) )?(?:{amount})(?: or less| max| a head| each| pp)*"
    ):
        band = 1 + bisect_left(_PRICE["bands"], float(match[1] or match[2] or match[3]))
        if sheet.follows(match.start(), "over|above|more than|at least"):
            least = band
        else:
            most = band
    for match in sheet.take(
        rf"(?:({_AT_MOST}) )?(\${{1,4}})(?: (or less|or under|max|or more|and up))?"
    ):
        band = len(match[2])
        if match[3] in ("or more", "and up"):
            least = band
        else:
            most = max(most or 1, band - (match[1] in ("under", "below", "less than")))
            least = band if band > 2 and not (match[1] or match[3] or least) else least
    for match in sheet.take(rf"({'|'.join(NUMBERS)}|[1-4]) (?:dollar|\$) signs?"):
        most = min(4, int(NUMBERS.get(match[1], match[1])))
    for match in sheet.take(_PRICE["dear"], keep=True):
        if not sheet.is_negated(*match.span()):
            least = least or 3
        elif not least:
            most = most or 2
    for match in sheet.take(_PRICE["cheap"]):
        # "Won't break the bank" takes its negation in with it.
        if " " in match[0] or not sheet.is_negated(*match.span()):
            most = most or 2
    if sheet.took(_PRICE["middle"]):
        least, most = 2, 2
    # "Fine dining on a budget" is about the budget.
    return (None if least and most and least > most else least), most


def read_stars(sheet: Sheet) -> float | None:
    stars = HIGHLY_RATED if sheet.took("(?:highly|top|well|best) (?:rated|reviewed)") else None
    number = r"(?:[1-5](?:\.\d)?|three|four|five)"
    pattern = rf"(?:rated )?(?:at least |over |above |min |minimum )?({number})(?: and)? stars?"
    for match in sheet.take(rf"{pattern}(?: (?:and|or) (?:up|more|above|better|higher))?"):
        stars = min(float(NUMBERS.get(match[1], match[1])), MOST_STARS_ASKED)
    for match in sheet.take(rf"(?:rated|rating(?: of)?) (?:at least |over |above )?({number})"):
        stars = min(float(NUMBERS.get(match[1], match[1])), MOST_STARS_ASKED)
    return stars


def read_when(sheet: Sheet) -> When | None:
    meals = [m[0] for m in sheet.find("|".join(PHRASES["meals"])) if not _is_refused(sheet, m)]
    if sheet.took(
        r"(?:(?:still|currently) open|open)(?: right)? now|(?:still|currently) open$|right now"
    ):
        return When(day="today", minute="now")
    day, minute = _day(sheet), None
    for match in sheet.find("|".join(TIMES_OF_DAY)):
        if day is not None or sheet.follows(match.start(), "open(?: at| in the)?|this"):
            sheet.cross_out(*match.span())
            day = "today" if day is None else day
            minute = TIMES_OF_DAY[match[0]]
    if sheet.took("tonight"):
        day, minute = "today", TIMES_OF_DAY["night"]
    is_morning = minute == TIMES_OF_DAY["morning"] or bool({"breakfast", "brunch"} & set(meals))
    clock = _clock(sheet, is_morning)
    if clock is not None:
        return When(day="today" if day is None else day, minute=clock)
    if sheet.took("(?:open )?(?:24 ?(?:hours?|hrs?|7)|all night)"):
        return When(day=day, minute=DEAD_OF_NIGHT)
    if sheet.took("open late|late (?:at )?night", keep=True):
        return When(day=day, minute=LATE)
    if sheet.took("open early"):
        return When(day=day, minute=EARLY)
    if len(set(meals)) == 1 and minute is None:
        meal = meals[0] if day is None else None
        return When(day=day, minute=PHRASES["meals"][meals[0]], meal=meal)
    if day is None and sheet.took("(?:whats|is|thats|anything|still|currently) open|open$"):
        return When(day="today", minute="now")
    return None if day is None else When(day=day, minute=minute)


def _is_refused(sheet: Sheet, match: re.Match[str]) -> bool:
    return sheet.follows(match.start(), PHRASES["negation"])


def _day(sheet: Sheet) -> Day:
    for match in sheet.find(_DAY):
        # On their own, "sun" and "sat" are other words.
        if (
            match[2]
            or sheet.follows(match.start(), "open")
            or sheet.precedes(match.end(), "at|night")
        ):
            sheet.cross_out(*match.span())
            return [day[:3].lower() for day in WEEKDAYS].index(match[1][:3])
    if sheet.took("tomorrow"):
        return "tomorrow"
    return "today" if sheet.took("today") else None


def _clock(sheet: Sheet, is_morning: bool) -> int | None:
    for match in sheet.find(rf"(?:(at|until|till?|after|past|before|by) )?(?:{_CLOCK}|(midnight))"):
        word, hours, minutes, half, midnight = match.groups()
        is_amount = sheet.precedes(match.end(), r"people|min\w*|\w+ (?:st|street|ave|road|rd)")
        if not midnight and (
            not (word or half) or is_amount or int(hours) > 23 or int(minutes or 0) > 59
        ):
            continue
        sheet.cross_out(*match.span())
        hour = 24 if midnight else int(hours)
        if half or 1 <= hour <= 12:
            is_pm = half == "pm" if half else hour == 12 or not (is_morning or hour == 11)
            hour = hour % 12 + 12 * is_pm
        minute = 60 * hour + int(minutes or 0)
        # The small hours belong to the evening before.
        minute += DAY * (hour < 5)
        return minute - TIME_TO_EAT * (word in ("until", "til", "till", "before"))
    return None
