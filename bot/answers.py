"""Lay out what a search found, or why it found nothing, with the buttons to go on."""

from collections.abc import Sequence

from bot.follow_ups import without
from bot.reply import Button, Line, Reply, Style, Verb, in_rows
from bot.turn import Turn
from bot.wording import phrases
from bot.wording.cards import card
from index.results import Answer
from index.search import CITY_REACH_KM

WIDER = 3


def present(turn: Turn, found: Answer, notes: Sequence[str] = ()) -> Reply:
    request, state = found.request, turn.state
    state.offset, state.focus = found.offset, None
    notes = [*turn.keep(request), *notes]
    state.shown = [pick.place.id for pick in found.picks]
    lines = [Line(phrases.understood(request), Style.HEADING), *map(Line, notes)]
    if not found.picks:
        return _nothing_fits(turn, found, lines)
    if found.unmentioned:
        lines.append(Line(f"No review there mentions “{' '.join(found.unmentioned)}”."))
    buttons: list[Sequence[Button]] = []
    set_apart = False
    for number, pick in enumerate(found.picks, found.offset + 1):
        if not pick.confirmed and not set_apart:
            set_apart = True
            needs = phrases.listed(phrases.diet_labels(request))
            which = "No place here is confirmed" if number == 1 else "No more places are confirmed"
            lines += [Line(), Line(f"{which} for {needs}. These fit the rest, so ask them first:")]
        lines += [Line(), *card(pick, number)]
        buttons.append(place_buttons(pick.place.id, f"{number}. "))
    footer = [phrases.diet_small_print(request)] if request.diets else []
    if request.when and not request.when.meal:
        footer.append(phrases.age_of_data(turn.guide.manifest.newest_review))
    lines += [Line(), Line(" ".join(footer), Style.ASIDE)] if footer else []
    pages = [("Back", max(0, found.offset - turn.limit))] if found.offset else []
    pages += [("More", found.offset + len(found.picks))] if found.has_more else []
    if pages:
        token = turn.token_for(request)
        buttons.append([Button.to(label, Verb.PAGE, token, offset) for label, offset in pages])
    return Reply(lines, buttons, request=request, picks=found.picks)


def place_buttons(place_id: int, prefix: str = "") -> list[Button]:
    verbs = (Verb.DETAILS, Verb.MAP, Verb.SAVE)
    return [Button.to(f"{prefix}{verb.title()}", verb, place_id) for verb in verbs]


def _nothing_fits(turn: Turn, found: Answer, lines: list[Line]) -> Reply:
    request = found.request
    labels = phrases.limit_labels(request) | {"district": phrases.where(request)}
    loosenable = [name for name in found.blockers if name not in ("diets", "radius_km")]
    if "diets" in found.blockers:
        reason = f"Reports on {labels['diets']} are mostly bad at every place that fits the rest."
    elif "radius_km" in found.blockers:
        reason = "Nothing that close fits."
    elif found.blockers == ("topic",):
        reason = f"No review there mentions {labels['topic']}."
    elif loosenable:
        culprits = phrases.listed((labels[name] for name in loosenable), "or")
        reason = f"Nothing fits all of that. Without {culprits}, something would."
    elif request.for_me:
        reason = "Nothing fits that you have not already saved."
    else:
        reason = "Nothing fits, even with any one need left out."
    if not loosenable:
        loosenable = [name for name in labels if name not in ("diets", "aspects", "district")]
    buttons = [
        turn.button_for(f"Drop {labels[name]}", without(request, name)) for name in loosenable
    ]
    if request.radius_km:
        wider = request.but(radius_km=WIDER * request.radius_km)
        buttons.append(turn.button_for("Look farther", wider))
    elif len(request.cities) == 1:
        nearby = turn.guide.covered_cities(turn.guide.cities[request.cities[0]].position)
        for city, _ in [pair for pair in nearby if 0 < (pair[1] or 0) < CITY_REACH_KM][:2]:
            there = request.but(cities=(city.key,), district=None)
            buttons.append(turn.button_for(f"Try {city.name}", there))
    return Reply([*lines, Line(reason)], in_rows(buttons), request=request)
