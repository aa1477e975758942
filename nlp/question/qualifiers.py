"""Read how strict each need of a question is, and whose. In doubt it is strict, and the diner's."""

import re
from collections.abc import Iterator

from nlp.diets import ALLERGY, DIETS
from nlp.question.diet_needs import read_diet_needs
from nlp.question.request import Request
from nlp.question.sheet import PHRASES, Sheet, whole_words

_BETWEEN_CLAUSES = re.compile(r" (?:,|and|but|while|though) ")
_STRICT, _LENIENT = (whole_words(PHRASES[name]) for name in ("strict", "lenient"))
_ANY_DIET = "|".join(diet.asked for diet in DIETS.values())
_GUEST = whole_words(
    rf"(?:{PHRASES['guest']}) (?:{PHRASES['having']})|(?:{_ANY_DIET}) (?:{PHRASES['guest']})"
    rf"|for (?:a|my|our) (?:{PHRASES['guest']})"
)
_WITH_ME = whole_words(r"(?:me|i) and|and (?:me|i)|like me|too|also|as well|both")


def qualified(needs: Request, text: str) -> Request:
    """`needs` are those of the whole text."""
    names = needs.named_needs
    strict = {
        name
        for name in names
        if name not in DIETS or name == ALLERGY or whole_words(DIETS[name].illness).search(text)
    }
    guests: set[str] = set()
    if names and any(pattern.search(text) for pattern in (_STRICT, _LENIENT, _GUEST)):
        own = set(names) if _WITH_ME.search(text) else set()
        for clause, named, core in _clauses(text):
            if _LENIENT.search(clause):
                strict -= named
            elif _STRICT.search(clause):
                strict |= named
            (guests if _GUEST.search(core) else own).update(named)
        guests -= own
    return needs.but(
        strict=tuple(name for name in names if name in strict),
        guests=tuple(name for name in names if name in guests),
    )


def _clauses(text: str) -> Iterator[tuple[str, set[str], str]]:
    """For each clause with needs: its words with those around it, its needs, and itself alone."""
    words, named, core = "", set[str](), ""
    for clause in _BETWEEN_CLAUSES.split(text):
        if found := set(read_diet_needs(Sheet(_LENIENT.sub(",", clause))).request.named_needs):
            if named:
                yield words, named, core
                words = ""
            named, core = found, clause
        words = f"{words} , {clause}"
    yield words, named, core
