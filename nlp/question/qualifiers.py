"""Read how strict each need of a question is, and whose. In doubt it is strict, and the diner's."""

import re
from collections.abc import Iterator

from nlp.diets import ALLERGY, DIETS
from nlp.question.diet_needs import read_diet_needs
from nlp.question.request import Request
from nlp.question.sheet import PHRASES, Sheet, whole_words

LONGEST_NEED = 5
_ANY_DIET = "|".join(diet.asked for diet in DIETS.values())
_STRICT, _MILD = whole_words(PHRASES["strict"]), whole_words(PHRASES["mild"])
_LENIENT = whole_words(
    rf"(?:(?:{PHRASES['linking']}) )*(?:{PHRASES['lenient']})(?=$| (?:,|and|but))"
)
_GUEST = whole_words(
    rf"(?:{PHRASES['guest']})(?: (?!and|i|im|me|we|my)[a-z]+(?= (?:is|has|needs|keeps)))?"
    rf" (?:{PHRASES['having']})"
    rf"|(?:{_ANY_DIET}) (?:{PHRASES['guest']})|for (?:a|my|our) (?:{PHRASES['guest']})"
)
_A_GUEST = whole_words(PHRASES["guest"])
_OF_THEM = re.compile(r"s?hes? ")
_WITH_ME = whole_words(PHRASES["with_me"])
_ANOTHER_PERSON = whole_words("i|im|me|my|we|our")


def relaxed_in(sheet: Sheet) -> set[str]:
    """The needs that the diner plays down, in words that touch the need."""
    relaxed: set[str] = set()
    for match in _MILD.finditer(sheet.text):
        if not sheet.follows(match.start(), PHRASES["negation"]):
            words = sheet.text[match.end() :].split()
            relaxed |= _first_needs(words[:count] for count in range(1, LONGEST_NEED))
            sheet.cross_out(*match.span())
    for match in _LENIENT.finditer(sheet.text):
        words = sheet.text[: match.start()].split()
        endings = (words[-count:] for count in range(1, LONGEST_NEED))
        if needs := _first_needs(endings, whole=True):
            relaxed |= needs
            sheet.cross_out(*match.span())
    return relaxed


def is_only_leniency(text: str) -> bool:
    return bool(_LENIENT.fullmatch(text))


def qualified(needs: Request, text: str, relaxed: set[str]) -> Request:
    """`needs` are those of the whole text."""
    names = needs.named_needs
    strict = {
        name
        for name in names
        if name not in DIETS or name == ALLERGY or whole_words(DIETS[name].illness).search(text)
    }
    guests: set[str] = set()
    if names and (_STRICT.search(text) or _A_GUEST.search(text)):
        own = set(names) if _WITH_ME.search(text) else set()
        is_a_guests = is_of_a_guest = False
        for joiner, clause in re.findall(r"(?:^|(,|and|but) )(.+?)(?: (?=(?:,|and|but) )|$)", text):
            named = set(read_diet_needs(Sheet(clause)).request.named_needs)
            strict |= named if _STRICT.search(clause) else set()
            goes_on = is_a_guests and joiner == "and" and not _ANOTHER_PERSON.search(clause)
            points_back = is_of_a_guest and _OF_THEM.match(clause)
            is_a_guests = bool(goes_on or points_back or _GUEST.search(clause))
            # "He" is whoever was named last, if the clause names nobody else.
            if people := re.findall(r"\b(?:my|our|a) (\w+)", clause):
                is_of_a_guest = all(map(_A_GUEST.fullmatch, people))
            (guests if is_a_guests else own).update(named)
        guests -= own
    return needs.but(
        strict=tuple(name for name in names if name in strict - relaxed),
        guests=tuple(name for name in names if name in guests),
    )


def _first_needs(runs: Iterator[list[str]], whole: bool = False) -> set[str]:
    """Those of the shortest run of words that names one. With `whole`, it must say nothing else."""
    found: set[str] = set()
    for words in runs:
        sheet = Sheet(" ".join(words))
        named = set(read_diet_needs(sheet).request.named_needs)
        if named and not (whole and re.search("[a-z]", sheet.unread)):
            found = named
            # "Allergy" alone may be the end of "egg allergy".
            if named != {ALLERGY}:
                break
    return found
