"""Set the diets that apply to every search."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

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
MOST_NEEDS = 20
NOTHING = re.compile(r"none|nothing|clear|no (?:diet|city)", re.IGNORECASE)
_REMOVING = re.compile(
    r"(?:remove|drop|delete) (.+?)(?:,? (?:but|and keep|keep|except|not)\b.*)?", re.IGNORECASE
)
_A_FOOD = whole_words(ANY_ALLERGEN)


def _needing(need: str, is_strict: bool) -> Request:
    diets, allergens = ((need,), ()) if need in DIETS else ((ALLERGY,), (need,))
    return Request(diets=diets, allergens=allergens, strict=(need,) if is_strict else ())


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
    if NOTHING.fullmatch(text):
        _drop(turn, before.diets)
    elif removing := _REMOVING.fullmatch(text):
        _drop(turn, _needs_in(turn, removing[1]).request.named_needs)
    elif text:
        said = _needs_in(turn, text)
        _drop(turn, [need for need in said.denied_diets if need in before.named_needs])
        _add(turn, said.request.without_needs(said.request.guests), said.relaxed)
    return _changes(turn, before) if text else diet_menu(turn)


def set_need(turn: Turn, need: str, level: str) -> Reply:
    # A food that the diner named may not fit in a button, so it goes by its fingerprint.
    need = next((food for food in turn.profile.other_allergens if _key(food) == need), need)
    is_known = need in (*DIETS, *ALLERGENS, *turn.profile.other_allergens)
    if not is_known or level not in (STRICT, PREFERENCE, OFF):
        raise CannotProceedError(STALE)
    before = turn.profile
    added = _needing(need, level == STRICT)
    if need in before.other_allergens:
        added = added.but(allergens=(), other_allergens=(need,))
    if level == OFF:
        _drop(turn, [need])
        return _changes(turn, before)
    _add(turn, added, [need] if level == PREFERENCE else [])
    return diet_menu(turn)


def add_choice(turn: Turn, need: str, is_strict: bool) -> None:
    _add(turn, _needing(need, is_strict))


def remember(turn: Turn, needs: Request) -> Reply:
    _add(turn, needs)
    labels = listed(diet_labels(turn.profile, with_strictness=True))
    return Reply.saying(f"Every search now looks for {labels}. /diet changes that.")


def diet_menu(turn: Turn) -> Reply:
    profile = turn.profile
    lines = [Line("Your diet", Style.HEADING)]
    buttons: list[Sequence[Button]] = []
    for need in profile.named_needs:
        is_strict = need in profile.strict
        label = sentence_case(need_label(need))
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
    menu = diet_menu(turn)
    gone = before.without_needs(turn.profile.named_needs).but(cities=())
    if not gone.diets:
        note = [Line("Nothing has changed.")] if before == turn.profile else []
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
    keep_profile(turn, profile)
    turn.state.request = eased(turn.state.request)


def _drop(turn: Turn, needs: Sequence[str]) -> None:
    keep_profile(turn, turn.profile.without_needs(needs))
    turn.state.request = turn.state.request.without_needs(needs)


def keep_profile(turn: Turn, profile: Request) -> None:
    stored = profile.model_dump_json(exclude_defaults=True)
    row = DinerProfile(diner=turn.diner.id, request=stored)
    (turn.private.put if profile.stated() else turn.private.drop)(row)
    turn.profile = profile
    # The last answer's numbers and pages no longer hold.
    turn.show([])


def _key(need: str) -> str:
    return need if need in (*DIETS, *ALLERGENS) else f"f{fingerprint(need):x}"
