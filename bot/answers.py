"""Lay out what a search found, or why it found nothing, with the buttons to go on."""

from collections.abc import Sequence

from bot.follow_ups import without
from bot.reply import Button, Line, Reply, Style, Verb, in_rows
from bot.turn import Turn
from bot.wording import phrases
from bot.wording.cards import card
from index.results import Answer
from index.search import CITY_REACH_KM
from nlp.question.request import Request

WIDER = 3
HELD_BACK = "Your need is strict, so these come after every place with no report of harm:"


def present(
    turn: Turn, asked: Request, found: Answer, as_of: int, notes: Sequence[str] = ()
) -> Reply:
    """`asked` is the request without the saved profile, which is how buttons hold it."""
    request = found.request
    lines = [heading_of(turn, request), *map(Line, [*turn.keep(asked), *notes])]
    if not found.picks:
        turn.show([])
        return _nothing_fits(turn, asked, found, lines)
    buttons = pick_buttons(found)
    if request.is_for_new_places and turn.is_private:
        buttons.append(
            [
                Button.to(f"{number}. Not for me", Verb.DISMISS, pick.place.id, 1)
                for number, pick in enumerate(found.picks, found.offset + 1)
            ]
        )
    pages = {"Back": max(0, found.offset - turn.limit)} if found.offset else {}
    pages |= {"More": found.offset + len(found.picks)} if found.has_more else {}
    token = turn.token_for(asked) if pages else ""
    paging = {label: Button.to(label, Verb.PAGE, token, to, as_of) for label, to in pages.items()}
    buttons += [list(paging.values())] if paging else []
    if found.held_back and not all(pick.confirmed for pick in found.picks):
        label = f"Show the {found.held_back} with reports of harm"
        buttons.append([turn.button_for(label, asked.but(only_held_back=True))])
    turn.show([pick.place.id for pick in found.picks], found.offset, paging.get("More"))
    return Reply(
        [*lines, *pick_lines(turn, found)],
        buttons,
        request=request,
        picks=found.picks,
        has_more=found.has_more,
    )


def heading_of(turn: Turn, request: Request) -> Line:
    is_listed = request.like and turn.guide.city_of(request.like)
    model = turn.guide.place(request.like).name if request.like and is_listed else ""
    return Line(phrases.understood(request, model), Style.HEADING)


def pick_lines(turn: Turn, found: Answer, in_general: bool = True) -> list[Line]:
    """The cards, with a line above each kind that is set apart, and the small print.

    `in_general` is false where a group's saved diets have been counted.
    """
    request, lines = found.request, []
    if found.unmentioned:
        lines.append(Line(f"No review there mentions “{' '.join(found.unmentioned)}”."))
    needs = phrases.listed(phrases.diet_labels(request))
    kind = (True, False)
    for number, pick in enumerate(found.picks, found.offset + 1):
        if kind != (kind := (pick.confirmed, pick.held_back)):
            which = "No place here is confirmed" if number == 1 else "No more places are confirmed"
            harm = " without a report of harm" if found.held_back and not pick.held_back else ""
            apart = f"{which} for {needs}{harm}. These fit the rest, so ask them first:"
            lines += [Line(), Line(HELD_BACK if pick.confirmed else apart)]
        lines += [Line(), *card(pick, number)]
    footer = [phrases.diet_small_print(request)] if request.diets else []
    if in_general and not turn.diner.is_alone:
        footer.append("Saved diets don't apply in a group, unless you use /together.")
    if request.when and not request.when.meal:
        footer.append(phrases.age_of_data(turn.guide.manifest.newest_review))
    return lines + ([Line(), Line(" ".join(footer), Style.ASIDE)] if footer else [])


def pick_buttons(found: Answer) -> list[Sequence[Button]]:
    numbered = enumerate(found.picks, found.offset + 1)
    return [place_buttons(pick.place.id, f"{number}. ") for number, pick in numbered]


def place_buttons(place_id: int, prefix: str = "") -> list[Button]:
    verbs = (Verb.DETAILS, Verb.MAP, Verb.SAVE)
    return [Button.to(f"{prefix}{verb.title()}", verb, place_id) for verb in verbs]


def _nothing_fits(turn: Turn, asked: Request, found: Answer, lines: list[Line]) -> Reply:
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
    elif request.is_for_new_places:
        reason = "Nothing fits that you have not already saved, rated or dismissed."
    else:
        reason = "Nothing fits, even with any one need left out."
    if not loosenable:
        loosenable = [name for name in labels if name not in ("diets", "aspects", "district")]
    buttons = [turn.button_for(f"Drop {labels[name]}", without(asked, name)) for name in loosenable]
    if request.radius_km:
        wider = asked.but(radius_km=WIDER * request.radius_km)
        buttons.append(turn.button_for("Look farther", wider))
    elif len(request.cities) == 1:
        nearby = turn.guide.covered_cities(turn.guide.cities[request.cities[0]].position)
        for city, _ in [pair for pair in nearby if 0 < (pair[1] or 0) < CITY_REACH_KM][:2]:
            there = asked.but(cities=(city.key,), district=None)
            buttons.append(turn.button_for(f"Try {city.name}", there))
    return Reply([*lines, Line(reason)], in_rows(buttons), request=request)
