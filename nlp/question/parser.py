"""Run the readers over a question, in the order that lets each see what it needs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from nlp.aspects import ASPECTS
from nlp.diets import DIETS
from nlp.question.diet_needs import read_diet_needs
from nlp.question.foods import read_foods
from nlp.question.limits import read_price, read_stars, read_when
from nlp.question.locations import Locations, read_locations
from nlp.question.place_names import PlaceNames
from nlp.question.qualifiers import is_only_leniency, qualified, relaxed_in
from nlp.question.request import Food, Request
from nlp.question.sheet import PHRASES, Sheet, normalise, whole_words
from nlp.question.spelling import Speller
from nlp.question.vocabulary import Vocabulary
from nlp.resources import word_list
from nlp.words import keyword, keywords_of

Item = TypeVar("Item")

REMARKS = ("empty", "restart", "greeting", "help", "more", "why", "thanks")
MOST_TOPIC_WORDS = 24
_ORDINALS = {
    "first": 1,
    "1st": 1,
    "second": 2,
    "2nd": 2,
    "third": 3,
    "3rd": 3,
    "last": -1,
}
_OTHER_SENSES = "|".join(PHRASES["other_senses"].strip().splitlines())
_ALL_VEGAN = Food(label="all vegan", terms=("vegan",), categories=(DIETS["vegan"].category,))
_FOLLOW_UP = re.compile(PHRASES["follow_up"])


@dataclass(frozen=True, slots=True)
class Question:
    """What one message says. `request` has no cities yet: `locations` may leave a choice."""

    request: Request = field(default_factory=Request)
    locations: Locations = field(default_factory=Locations)
    # One of REMARKS, when that is all there is to the message.
    remark: str | None = None
    # For each restaurant named, its branches.
    named: list[list[int]] = field(default_factory=list)
    # What it asks about as if it were a restaurant, when none is called that.
    unknown_name: str | None = None
    # Picks from the last reply: "the second one" is 2, and "the last" is -1.
    ordinals: list[int] = field(default_factory=list)
    # Whether it says "there" or "it", and what it asks about that place.
    points_back: bool = False
    points_at_all: bool = False
    about: tuple[str, ...] = ()
    is_marked_follow_up: bool = False
    speaks_of_dining: bool = False
    # -1 for "cheaper", 1 for "fancier".
    price_step: int = 0
    # Diets and allergens that the diner says they do not have.
    denied_diets: tuple[str, ...] = ()
    # The needs that it says are not strict. `is_lenient` says so without naming one.
    relaxed: tuple[str, ...] = ()
    is_lenient: bool = False
    # Any guests have gone.
    is_alone: bool = False
    # It asks for places like the one that it names or points at.
    wants_similar: bool = False
    says_instead: bool = False
    # As in "with good coffee", which does not replace the pancakes.
    adds_to_the_food: bool = False


class Parser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._speller = Speller(vocabulary)
        self.names = PlaceNames(vocabulary, self._speller)

    def parse(self, text: str) -> Question:
        sheet = Sheet(normalise(text))
        ordinals = _ordinals(sheet)
        for remark in REMARKS:
            if re.fullmatch(PHRASES[remark], sheet.text):
                return Question(remark=remark, ordinals=ordinals)
        if is_only_leniency(sheet.text):
            return Question(is_lenient=True)
        named, refused = self.names.read(sheet)
        unknown_name = None if named or ordinals else self.names.unknown(sheet)
        sheet = Sheet(self._speller.mend(sheet.unread))
        about = tuple(name for name, words in PHRASES["about"].items() if any(sheet.find(words)))
        is_like_this = sheet.took(rf"(?:{PHRASES['similar']}) (?:{PHRASES['this_place']})")
        points_back = is_like_this or any(sheet.find(PHRASES["pointing"]))
        wants_similar = is_like_this or (bool(named or ordinals) and sheet.took(PHRASES["similar"]))
        for_me = sheet.took(PHRASES["recommend"])

        sheet.took(_OTHER_SENSES)
        is_mixed_company = sheet.took(PHRASES["mixed_company"])
        is_alone = sheet.took(PHRASES["on_my_own"])
        wording = sheet.unread
        relaxed = relaxed_in(sheet)
        needs = read_diet_needs(sheet)
        diets = qualified(needs.request, wording, relaxed)
        price_step = _price_step(sheet)
        min_price, max_price = read_price(sheet)
        min_stars = read_stars(sheet)
        aspects = [name for name, aspect in ASPECTS.items() if _wishes(sheet, aspect.asked)]
        locations = read_locations(sheet, self._vocabulary)
        when = read_when(sheet)
        features = [name for name, f in PHRASES["features"].items() if _wishes(sheet, f["asked"])]
        no_chains = _refuses_chains(sheet)
        foods = read_foods(sheet, self._vocabulary)
        sheet.took("|".join(PHRASES["meals"]), keep=True)
        sheet.took("open|instead|same")
        if diets.diets:
            sheet.took(f"{PHRASES['small_talk']}|{PHRASES['guest']}")
        unwanted = [*foods.excluded, *(Food(label=n, terms=keywords_of(n)) for n in refused)]
        request = diets.but(
            district=locations.district,
            radius_km=locations.radius_km,
            cuisines=_distinct(foods.cuisines),
            dishes=_distinct(foods.dishes),
            excluded=_distinct([*unwanted, _ALL_VEGAN] if is_mixed_company else unwanted),
            no_chains=no_chains,
            min_price=min_price,
            max_price=max_price,
            min_stars=min_stars,
            aspects=tuple(aspects),
            features=tuple(features),
            when=when,
            for_me=for_me,
            ignores_profile=needs.drops_all,
            topic=_content(sheet.topic),
            extra=_content(sheet.unread),
        )
        return Question(
            request=request,
            locations=locations,
            named=named,
            unknown_name=unknown_name,
            ordinals=ordinals,
            points_back=points_back,
            points_at_all=bool(re.match(PHRASES["choosing"], sheet.text)),
            about=about,
            adds_to_the_food=sheet.text.startswith("with "),
            is_marked_follow_up=bool(_FOLLOW_UP.search(sheet.text)),
            speaks_of_dining=not word_list("dining", "questions").isdisjoint(sheet.text.split()),
            price_step=price_step,
            is_alone=is_alone,
            relaxed=tuple(sorted(relaxed)),
            wants_similar=wants_similar,
            says_instead=bool(re.search(PHRASES["swapping"], sheet.text)),
            denied_diets=_distinct(needs.denied),
        )


def _ordinals(sheet: Sheet) -> list[int]:
    # "First date" and "the last minute" point at nothing.
    in_words = rf"({'|'.join(_ORDINALS)})(?: (?:one|place|pick|option)|$|(?= (?:and|or|vs|,|is)\b))"
    after = "|".join(
        f"(?<={words} )" for words in ("compare", "save", "why", "more like", r"\d and")
    )
    in_digits = rf"(?:number |option |^|{after})(\d\d?)"
    matches = sheet.take(rf"(?:the )?{in_words}|{in_digits}(?=$| and \d| ,)")
    return [_ORDINALS[match[1]] if match[1] else int(match[2]) for match in matches]


def _price_step(sheet: Sheet) -> int:
    for name, step in (("cheaper", -1), ("dearer", 1)):
        for match in sheet.find(PHRASES["price"][name]):
            # "Not too expensive" is a plain wish for somewhere cheap.
            if not sheet.follows(match.start(), PHRASES["negation"]):
                sheet.cross_out(*match.span())
                return step
    return 0


def _wishes(sheet: Sheet, pattern: str) -> bool:
    wished = [m for m in sheet.take(pattern, keep=True) if not sheet.is_negated(*m.span())]
    for match in wished:
        if not word_list("negators").isdisjoint(match[0].split()):
            # Searching reviews for "not loud" would find the loud places.
            sheet.cross_out(*match.span())
    return bool(wished)


def _refuses_chains(sheet: Sheet) -> bool:
    refused = [sheet.is_negated(*match.span()) for match in sheet.find(PHRASES["chains"])]
    return sheet.took(PHRASES["independent"], keep=True) or any(refused)


def _content(text: str) -> str:
    """The words worth searching for."""
    words = whole_words(rf"(?!non )(?:{PHRASES['negation']}) \w+").sub(",", text).split()
    filler = word_list("filler", "questions")
    completing = word_list("completing", "questions")
    is_content = [bool(keyword(w)) and w[0].isalpha() and w not in filler for w in words]
    kept = (
        word
        for n, word in enumerate(words)
        if is_content[n] or (word in completing and n > 0 and is_content[n - 1])
    )
    return " ".join(_distinct(kept)[:MOST_TOPIC_WORDS])


def _distinct(items: Iterable[Item]) -> tuple[Item, ...]:
    return tuple(dict.fromkeys(items))
