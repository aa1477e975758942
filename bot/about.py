"""Answer questions about particular places."""

from collections.abc import Iterator, Sequence

from bot.answers import heading_of, place_buttons
from bot.branches import branches, which_branch
from bot.reply import Button, Line, Reply, Style, Verb
from bot.turn import Turn
from bot.wording import phrases, places
from bot.wording.cards import (
    address,
    badges,
    evidence_summary,
    heading,
    quote_line,
    quote_lines,
    warning_lines,
)
from index.profiles import look_at, mentions_of, profile_of
from index.results import Pick, Profile
from nlp.aspects import ASPECTS
from nlp.question.parser import Question
from nlp.question.request import Request
from nlp.question.sheet import PHRASES, whole_words
from nlp.words import keywords_of

MOST_COMPARED = 3
DIETS_QUOTED = 2
# What can be asked about a place besides its sub-topics.
ORDER, HOURS, MAP, SAVE = "order", "hours", "map", "save"


def ask_about(turn: Turn, question: Question, subjects: Sequence[Sequence[int]]) -> Reply:
    """Each subject is the places that one name may mean."""
    options = [branches(turn, question, subject) for subject in subjects[:MOST_COMPARED]]
    request, last = question.request, turn.state.request
    request = request.but(aspects=tuple(name for name in question.about if name in ASPECTS))
    kind = next((name for name in (MAP, HOURS, ORDER) if name in question.about), "")
    is_open_question = not (kind or request.stated().keys() - {"topic", "extra", "radius_km"})
    if request.diets:
        request = request.but(aspects=tuple(name for name in request.aspects if name != "food"))
    # No need goes away for being left unsaid, or its warnings would go with it.
    turn.state.request = last.with_more_diets(request)
    if len(options) > 1:
        return _compare(turn, options)
    if is_open_question and not request.extra:
        verb, arguments = Verb.DETAILS, []
    else:
        verb = Verb.ABOUT
        arguments = [turn.token_for(request), kind]
    if len(options[0]) > 1:
        return which_branch(turn, options[0], verb, *arguments)
    place_id = options[0][0]
    return details(turn, place_id) if verb is Verb.DETAILS else about(turn, place_id, request, kind)


def about(turn: Turn, place_id: int, request: Request, kind: str) -> Reply:
    if kind == MAP:
        return show_map(turn, place_id)
    _focus_on(turn, place_id)
    request = request.with_more_diets(turn.needs)
    profile = profile_of(turn.guide, place_id, request, request.aspects)
    pick = profile.pick
    lines = [*heading(pick), Line()]
    if kind == HOURS:
        age = phrases.age_of_data(turn.guide.manifest.newest_review)
        lines += [places.hours_line(pick), Line(age, Style.ASIDE)]
    elif kind == ORDER:
        lines += places.dish_lines(profile, with_quotes=True)
        if request.diets:
            lines.append(Line("These dishes are not checked for your diet."))
    elif request.aspects:
        lines += [*places.aspect_lines(pick, request.aspects), *places.opinion_lines(profile)]
    else:
        lines += _on_things_named(turn, pick, request)
    if request.diets:
        if lines[-1].text:
            lines.append(Line())
        lines += places.diet_lines(pick, () if kind else request.needs)
        lines.append(Line(phrases.diet_small_print(request), Style.ASIDE))
    return Reply(lines, [place_buttons(place_id)], request=request, about=[pick])


def details(turn: Turn, place_id: int) -> Reply:
    # matplotlib takes a third of a second to import, which no other reply should wait for.
    from bot.chart import chart_of

    _focus_on(turn, place_id)
    request = turn.needs
    profile = profile_of(turn.guide, place_id, request, every_diet=True)
    pick = profile.pick
    most_reported = sorted(
        pick.evidence, key=lambda e: -e.good - e.bad - e.diners_good - e.diners_bad
    )
    quoted = request.needs or [
        evidence.need for evidence in most_reported[: None if turn.on_a_page else DIETS_QUOTED]
    ]
    sections = [
        [*heading(pick), places.hours_line(pick)],
        list(places.diet_lines(pick, quoted)) or [Line("No reviewer speaks of any diet here.")],
        [*places.badge_lines(pick), *places.aspect_lines(pick, [s.aspect for s in pick.aspects])],
        [*places.dish_lines(profile, with_quotes=False), *places.opinion_lines(profile)],
        list(places.diner_lines(profile)),
        [Line(_small_print(turn, profile), Style.ASIDE)],
    ]
    lines = [line for section in sections if section for line in (Line(), *section)][1:]
    buttons = [place_buttons(place_id)[1:], [Button.to("More like this", Verb.LIKE, place_id)]]
    if turn.is_private:
        buttons[1].append(Button.to("Rate, note or list", Verb.MINE, place_id))
        more = {"Review": Verb.REVIEW, "A quote is misread": Verb.MISREAD}
        buttons.append([Button.to(label, verb, place_id) for label, verb in more.items()])
    return Reply(lines, buttons, None if turn.on_a_page else chart_of(pick), about=[pick])


def show_map(turn: Turn, place_id: int) -> Reply:
    _focus_on(turn, place_id)
    pick = look_at(turn.guide, place_id, Request())
    lines = [Line(pick.place.name, Style.HEADING), Line(address(pick))]
    if pick.place.latitude is None or pick.place.longitude is None:
        return Reply([*lines, Line("I have no map position for it.")])
    return Reply(lines, pin=pick.place)


def explain(turn: Turn, ordinals: Sequence[int]) -> Reply:
    request = turn.with_profile(turn.state.request)
    asked = [place for place in map(turn.shown, ordinals) if place] or turn.state.shown
    picks = [look_at(turn.guide, place, request) for place in asked if turn.guide.city_of(place)]
    if not picks:
        return Reply.saying("Ask me for somewhere to eat first, and I'll say why I chose it.")
    lines = [
        heading_of(turn, request),
        Line("Among the places that fit, I weigh diet reports first, then how well reviews match "
             "your words, then stars, then anything that you have saved or rated."),
    ]  # fmt: skip
    for pick in picks:
        reasons = [evidence_summary(evidence) for evidence in pick.evidence]
        for food in request.dishes:
            count, _ = mentions_of(turn.guide, pick.place.id, food.terms)
            reasons.append(f"{phrases.counted(count, 'review')} on {food.label}")
        reasons += [line.text for line in places.aspect_lines(pick, request.aspects)]
        title, facts, _ = list(heading(pick))[:3]
        lines += [Line(), title, facts]
        lines += (Line(phrases.sentence_case(reason)) for reason in reasons + badges(pick))
        lines += [*quote_lines(pick), *warning_lines(pick)]
    if request.diets:
        lines += [Line(), Line(phrases.diet_small_print(request), Style.ASIDE)]
    return Reply(lines, request=request, about=picks)


def _compare(turn: Turn, options: Sequence[Sequence[int]]) -> Reply:
    needs = turn.needs
    picks = [look_at(turn.guide, option[0], needs) for option in options]
    lines = list(places.comparison(picks))
    for pick, option in zip(picks, options, strict=True):
        if len(option) > 1:
            note = f"{pick.place.name} is the most reviewed of {len(option)}, at {address(pick)}."
            lines.append(Line(note, Style.ASIDE))
    if needs.diets:
        lines.append(Line(phrases.diet_small_print(needs), Style.ASIDE))
    turn.show([pick.place.id for pick in picks])
    buttons = [
        place_buttons(p.place.id, f"{letter}. ") for letter, p in zip("ABC", picks, strict=False)
    ]
    return Reply(lines, buttons, request=needs, about=picks)


def _focus_on(turn: Turn, place_id: int) -> None:
    turn.city_of(place_id)
    turn.state.focus = place_id


def _on_things_named(turn: Turn, pick: Pick, request: Request) -> Iterator[Line]:
    for name in request.features:
        known = {True: "yes, as listed", False: "no, as listed", None: "unknown"}
        label = phrases.sentence_case(PHRASES["features"][name]["label"])
        yield Line(f"{label}: {known[pick.place.features.get(name)]}")
    things = {food.label: food.terms for food in request.dishes + request.cuisines}
    if not things and not request.features and request.extra and not request.diets:
        things = {request.extra: keywords_of(request.extra)}
    if request.diets and whole_words(PHRASES["precautions"]).search(request.extra):
        named = phrases.listed(dict.fromkeys(p for e in pick.evidence for p in e.precautions))
        yield Line(f"Precautions that reviewers name: {named or 'none, so ask the staff'}.")
    for label, terms in things.items():
        count, quotes = mentions_of(turn.guide, pick.place.id, terms)
        mentioned = f"in {phrases.counted(count, 'review')}" if count else "in no review"
        yield Line(f"{phrases.sentence_case(label)}: mentioned {mentioned}")
        yield from map(quote_line, quotes)


def _small_print(turn: Turn, profile: Profile) -> str:
    age = phrases.age_of_data(turn.guide.manifest.newest_review)
    return f"{phrases.CHECK_WITH_STAFF} {age}" if profile.pick.evidence else age
