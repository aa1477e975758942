"""Set the diets and the home city that apply to every search."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from bot import searching
from bot.reply import STALE, Button, CannotProceedError, Line, Reply, Style, Verb, in_rows
from bot.turn import Turn
from bot.wording.phrases import diet_labels, diet_small_print, listed, sentence_case
from db.catalogue import fingerprint
from db.diner_tables import DinerProfile
from index.needs import need_label
from nlp.diets import ALLERGENS, ALLERGY, ANY_ALLERGEN, DIETS
from nlp.question.parser import Question
from nlp.question.request import Request
from nlp.question.sheet import whole_words

STRICT, PREFERENCE, OFF = "strict", "preference", "off"
CITIES_OFFERED = 8
MOST_NEEDS = 20
_NOTHING = re.compile(r"none|nothing|clear|no (?:diet|city)", re.IGNORECASE)
_REMOVING = re.compile(
    r"(?:remove|drop|delete) (.+?)(?:,? (?:but|and keep|keep|except|not)\b.*)?", re.IGNORECASE
)
_A_FOOD = whole_words(ANY_ALLERGEN)


def _needing(need: str, is_strict: bool) -> Request:
    diets, allergens = ((need,), ()) if need in DIETS else ((ALLERGY,), (need,))
    return Request(diets=diets, allergens=allergens, strict=(need,) * is_strict)


# What one tap can add: its label, the need, and whether that is strict.
CHOICES = [
    *((d.illness_label, name, True) for name, d in DIETS.items() if d.illness_label),
    *((d.label, name, False) for name, d in DIETS.items() if name != ALLERGY),
    *((need_label(name), name, True) for name in ALLERGENS),
]


def diet_command(turn: Turn, text: str) -> Reply:
    """Words add to the profile, so that no allergy is lost for being left unsaid."""
    turn.require_privacy()
    before = turn.profile
    if _NOTHING.fullmatch(text):
        _drop(turn, before.diets)
    elif removing := _REMOVING.fullmatch(text):
        _drop(turn, _needs_in(turn, removing[1]).request.named_needs)
    elif text:
        said = _needs_in(turn, text)
        _drop(turn, [need for need in said.denied_diets if need in before.named_needs])
        _add(turn, said.request, said.relaxed)
    return _changes(turn, before) if text else diet_menu(turn)


def set_need(turn: Turn, need: str, level: str) -> Reply:
    # A food that the diner named may not fit in a button, so it goes by its fingerprint.
    need = next((food for food in turn.profile.other_allergens if _key(food) == need), need)
    is_known = need in (*DIETS, *ALLERGENS, *turn.profile.other_allergens)
    if not is_known or level not in (STRICT, PREFERENCE, OFF):
        raise CannotProceedError(STALE)
    before, added = turn.profile, _needing(need, level == STRICT)
    if need in before.other_allergens:
        added = added.but(allergens=(), other_allergens=(need,))
    if level == OFF:
        _drop(turn, [need])
        return _changes(turn, before)
    _add(turn, added, [need] * (level == PREFERENCE))
    return diet_menu(turn)


def add_choice(turn: Turn, need: str, is_strict: bool) -> None:
    _add(turn, _needing(need, is_strict))


def remember(turn: Turn, needs: Request) -> Reply:
    _add(turn, needs)
    labels = listed(diet_labels(turn.profile, with_strictness=True))
    return Reply.saying(f"Every search now looks for {labels}. /diet changes that.")


def diet_menu(turn: Turn) -> Reply:
    profile = turn.profile
    lines, buttons = [Line("Your diet", Style.HEADING)], list[Sequence[Button]]()
    for need in profile.named_needs:
        is_strict, label = need in profile.strict, sentence_case(need_label(need))
        lines.append(Line(f"{label}: {'strict' if is_strict else 'a preference'}"))
        change = ("a preference", PREFERENCE) if is_strict else ("strict", STRICT)
        buttons.append(
            [
                Button.to(f"{label}: make it {change[0]}", Verb.NEED, _key(need), change[1]),
                Button.to(f"Remove {need_label(need)}", Verb.NEED, _key(need), OFF),
            ]
        )
    if profile.diets:
        small_print = (
            "Every search applies this, unless you say “ignore my diet”. With a strict need, "
            f"places with a report of harm come last. {diet_small_print(profile)}"
        )
        lines.append(Line(small_print, Style.ASIDE))
    else:
        lines.append(Line("Nothing saved. Tap below, or send, say, /diet vegan, nut allergy."))
    additions = [
        Button.to(f"+ {sentence_case(label)}", Verb.NEED, need, STRICT if strict else PREFERENCE)
        for label, need, strict in CHOICES
        if need not in profile.named_needs
    ]
    return Reply(lines, [*buttons, *in_rows(additions, 3)], request=profile)


def city_command(turn: Turn, text: str) -> Reply:
    turn.require_privacy()
    if _NOTHING.fullmatch(text):
        _keep(turn, turn.profile.but(cities=()))
        return Reply.saying("You have no home city now.")
    if not text:
        home = listed(turn.profile.cities)
        return city_menu(turn, f"Your home city is {home}." if home else "You have no home city.")
    said = turn.parse(f"in {text}")
    is_clear = not (said.locations.missing or said.request.extra)
    named = (key for keys in said.locations.cities for key in keys if is_clear)
    covered = [key for key in dict.fromkeys(named) if turn.guide.cities[key].covered]
    if len(covered) != 1:
        doubt = "Which one do you mean?" if covered else f"I have no data for {text}."
        return city_menu(turn, doubt, covered)
    return _settle_in(turn, covered[0])


def city_menu(turn: Turn, text: str, keys: Sequence[str] = ()) -> Reply:
    keys = keys or [city.key for city, _ in turn.guide.covered_cities()]
    buttons = [Button.to(key, Verb.CITY, fingerprint(key)) for key in keys[:CITIES_OFFERED]]
    return Reply([Line(f"{text} Tap one, or send /city and its name.")], in_rows(buttons))


def choose_city(turn: Turn, city_id: int) -> Reply:
    for key in turn.guide.cities:
        if fingerprint(key) == city_id:
            return _settle_in(turn, key)
    raise CannotProceedError(STALE)


def _settle_in(turn: Turn, key: str) -> Reply:
    _keep(turn, turn.profile.but(cities=(key,)))
    note = f"{key} is now your home city. Next, ask for any food or mood."
    return searching.answer(
        turn, Request(cities=(key,)).with_diets_of(turn.state.request), notes=[note]
    )


def _needs_in(turn: Turn, text: str) -> Question:
    """Here a bare "peanuts" is an allergy. Nothing is saved unless every word is understood."""
    said = turn.parse(text)
    needs = Request().with_diets_of(said.request)
    rest = " ".join([said.request.topic, *(food.label.lower() for food in said.request.excluded)])
    for food in _A_FOOD.findall(rest):
        wording = "no dairy" if food == "dairy" else f"allergic to {food}"
        needs = needs.with_more_diets(turn.parse(wording).request)
    if (unread := _A_FOOD.sub("", rest).strip()) or not (needs.diets or said.denied_diets):
        raise CannotProceedError(
            f"I don't know “{unread or text}” as a diet or an allergy, so nothing has changed. "
            "/diet shows those that I know. For another food, say “allergic to” it."
        )
    return replace(said, request=needs)


def _changes(turn: Turn, before: Request) -> Reply:
    """The menu, and a way back from any removal."""
    menu, gone = diet_menu(turn), before.without_needs(turn.profile.named_needs).but(cities=())
    if not gone.diets:
        note = [Line("Nothing has changed.")] * (before == turn.profile)
        return replace(menu, lines=[*note, *menu.lines])
    undo = Button.to("Undo", Verb.REMEMBER, turn.token_for(gone))
    note = [Line(f"Removed {listed(diet_labels(gone))}.")]
    return replace(menu, lines=[*note, *menu.lines], buttons=[[undo], *menu.buttons])


def _add(turn: Turn, added: Request, relaxed: Collection[str] = ()) -> None:
    def eased(request: Request) -> Request:
        return request.but(strict=tuple(need for need in request.strict if need not in relaxed))

    profile = eased(turn.profile).with_more_diets(added.but(guests=()))
    if len(profile.named_needs) > MOST_NEEDS:
        raise CannotProceedError(f"I can keep {MOST_NEEDS} diets and allergies.")
    _keep(turn, profile)
    turn.state.request = eased(turn.state.request)


def _drop(turn: Turn, needs: Sequence[str]) -> None:
    _keep(turn, turn.profile.without_needs(needs))
    turn.state.request = turn.state.request.without_needs(needs)


def _keep(turn: Turn, profile: Request) -> None:
    stored = profile.model_dump_json(exclude_defaults=True)
    row = DinerProfile(diner=turn.diner.id, request=stored)
    (turn.private.put if profile.stated() else turn.private.drop)(row)
    turn.profile = profile
    # The last answer's numbers and pages no longer hold.
    turn.show([])


def _key(need: str) -> str:
    return need if need in (*DIETS, *ALLERGENS) else f"f{fingerprint(need):x}"
