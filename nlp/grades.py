"""Read the grade that a review gives in words, such as "8 out of 10" or "B+", as 1 to 5 stars."""

import re
from statistics import fmean

_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WHOLE = rf"(?:\d{{1,3}}(?:\.\d\d?)?|{'|'.join(_WORDS)})"
_AMOUNT = rf"(?<![\w$./:,-])(?P<amount>{_WHOLE})(?P<half>[ -]and[ -]a[ -]half| ?½|[ -]1/2)?"
_SCALE = r"(?P<scale>5|10|100|five|ten)"
_OUT_OF = re.compile(
    rf"{_AMOUNT}(?P<unit> ?stars?)?(?P<how> ?/ ?| out of (?:a )?| of ){_SCALE}(?![\w/%]|[.:,-]\d)",
    re.I,
)
_STARS = re.compile(rf"{_AMOUNT}(?P<how>[ -]?)stars?\b", re.I)
_LETTER = re.compile(r"(?<![\w+&/-])(?P<letter>[A-DF])(?P<sign>[+-]| plus| minus)?(?![\w+&/'’-])")
_LETTERS = {"A": 4.75, "B": 3.75, "C": 2.75, "D": 1.75, "F": 1.0}
_HINT = re.compile(r"[/+]|[Ss]tar|STAR|out of|[Gg]rade|[A-D]-|\b(?:an?|solid) [A-DF]\b")

# What may stand between a grade and the edge of its sentence.
_GIVING = re.compile(
    r"\b(?:gives?|giving|gave|gets?|earns?|deserves?|rat(?:e|ed|ing)|scored?|grade[sd]?|overall|"
    r"verdict|solid|easy|easily|definitely|worth)\b(?:\W+\w+){0,4}\W*$",
    re.I,
)
_NOT_GIVING = re.compile(
    r"\b(?:not|no|never|why|if|wish|hope\w*|could|will|would(?:'ve| have| be| normally| ever)|"
    r"used to|normally|usually|previous\w*|instead of|than|from|michelin|health|inspect\w+|others?|"
    r"people|who|yelp\w*|reviews|expect\w*|extra|minus|lose[sd]?|lost|dock\w*|deduct\w*|take away|"
    r"\w+grading|\w+n['’]t)\b(?:\W+\w+){0,7}\W*$",
    re.I,
)
_A_DATE_OR_A_SHARE = re.compile(
    r"\b(?:on|since|until|till|by|of|date[d:]*|visit\w*|"
    r"(?:went|came|ate|was|were) (?:t?here|in|back)|update\w*|edit\w*|\w+day)\W*$",
    re.I,
)
_A_COUNT = re.compile(
    r"\s*(?:of|off|times?|price|lbs?|inch|miles?|people|dentists|tables?|dishes|days|years?|were|was|"
    r"are|had|hotels?|resorts?|restaurants?|chefs?|reviews?|ratings?|spic\w+|heat|hot|update)\b",
    re.I,
)
_OF_ANOTHER_SCALE = re.compile(r"\b(?:spic\w+|heat|hot|ordered|pain|noise|hunger)\b[^.!?]*$", re.I)
_CLAUSE_START = re.compile(r"(?:^|[.!?\n:(=,-])\s*$")
_CLAUSE_END = re.compile(r"\s*(?:$|[.!?\n),;]|(?:for|from) (?:me|us)\b)")
_OVERALL = re.compile(r"\b(?:overall|final|verdict|total)\b[^.!?\n]*$", re.I)
CONTEXT = 60


def grade_in(text: str) -> float | None:
    """An overall grade if there is one, or else the mean of those for food, service and so on."""
    if not _HINT.search(text):
        return None
    grades, overall, taken = [], [], 0
    matches = (match for pattern in (_OUT_OF, _STARS, _LETTER) for match in pattern.finditer(text))
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        if match.start() < taken:
            continue
        taken = match.end()
        before = text[max(0, match.start() - CONTEXT) : match.start()]
        after = text[taken : taken + CONTEXT]
        if (grade := _value(match)) is not None and _is_a_verdict(match, before, after):
            grades.append(grade)
            overall += [grade] if _OVERALL.search(before) else []
    return round(2 * fmean(overall[-1:] or grades)) / 2 if grades else None


def _value(match: re.Match[str]) -> float | None:
    if match.re is _LETTER:
        step = {"+": 0.5, "plus": 0.5, "-": -0.25, "minus": -0.25}.get(
            (match["sign"] or "").strip(), 0.25
        )
        return min(5.0, _LETTERS[match["letter"]] + step)
    amount = _number(match["amount"]) + 0.5 * bool(match["half"])
    scale = 5.0
    if match.re is _OUT_OF:
        scale = _number(match["scale"])
    return max(1.0, 5 * amount / scale) if amount <= scale else None


def _number(written: str) -> float:
    return _WORDS.index(written.lower()) if written.isalpha() else float(written)


def _is_a_verdict(match: re.Match[str], before: str, after: str) -> bool:
    sentence = re.split(r"[.!?\n]|\bbut\b", before)[-1]
    clause = sentence if re.search(r"\bif\b", sentence, re.I) else sentence.rpartition(",")[2]
    if _NOT_GIVING.search(clause) or _A_COUNT.match(after) or _OF_ANOTHER_SCALE.search(clause):
        return False
    is_given = bool(_GIVING.search(sentence))
    ends = bool(_CLAUSE_END.match(after))
    stands_alone = bool(_CLAUSE_START.search(before)) and ends
    if match.re is _LETTER:
        # A bare "A" is an article, and "vitamin C" and "plan B" are no grades.
        is_marked = re.search(r"\b(?:an?|solid|grade)\W*$", sentence, re.I) and ends
        return bool((is_given or stands_alone) if match["sign"] else (is_given and is_marked))
    if match.re is _STARS:
        is_reported = re.search(r"\b(?:is|was|has|had|only|with|and)\W*$|&\s*$", sentence, re.I)
        return (is_given or ends) and not is_reported and (ends or match["how"] != "-")
    if "/" in match["how"]:
        return not _A_DATE_OR_A_SHARE.search(sentence) and (
            is_given or ends or "would" in after[:8] or "star" in after[:6]
        )
    is_in_stars = bool(match["unit"]) or after.lower().startswith(" star")
    return is_in_stars or ("out" in match["how"].lower() and (is_given or ends))
