"""What is said about one place, or about two side by side."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from textwrap import shorten

from bot.reply import Line, Style
from bot.wording.cards import (
    attributed,
    badges,
    evidence_summary,
    quote_line,
    quote_lines,
    warning_lines,
)
from bot.wording.phrases import clock, counted, listed, sentence_case
from index.needs import need_label
from index.results import Evidence, Pick, Profile
from nlp.aspects import ASPECTS
from nlp.question.limits import WEEKDAYS
from nlp.question.request import DAY

UNKNOWN = "–"
DINERS_QUOTED, LONGEST_EXCERPT = 2, 400


def diet_lines(pick: Pick, quoted: Collection[str]) -> Iterator[Line]:
    """Every need's count, the quotes of some, and all the warnings."""
    seen = set(pick.warnings)
    for evidence in pick.evidence + pick.related:
        yield Line(evidence_summary(evidence))
        if evidence.need in quoted or evidence in pick.related:
            for quote in filter(None, (evidence.quote, evidence.complaint, evidence.diner_quote)):
                yield from [] if quote in seen else attributed(quote)
                seen.add(quote)
    yield from warning_lines(pick)


def aspect_lines(pick: Pick, aspects: Collection[str]) -> Iterator[Line]:
    scores = {score.aspect: score for score in pick.aspects}
    for aspect in aspects:
        score, label = scores.get(aspect), ASPECTS[aspect].label
        if score is None:
            yield Line(f"{label}: no reviewer says")
        else:
            yield Line(f"{label}: {score.praise} for, {score.blame} against")


def badge_lines(pick: Pick) -> list[Line]:
    return [Line(f"{sentence_case('; '.join(badges(pick)))}.")] if badges(pick) else []


def opinion_lines(profile: Profile) -> Iterator[Line]:
    for title, quote in (("In praise:", profile.praise), ("In criticism:", profile.criticism)):
        if quote:
            yield from (Line(title), quote_line(quote))


def diner_lines(profile: Profile) -> Iterator[Line]:
    for stars, quote in profile.by_diners[:DINERS_QUOTED]:
        yield Line(f"A goodfork diner's report, {stars}★:", Style.ASIDE)
        yield Line(shorten(quote.text, LONGEST_EXCERPT, placeholder=" …"), Style.QUOTE)


def dish_lines(profile: Profile, with_quotes: bool) -> Iterator[Line]:
    if with_quotes:
        for name, fans, quote in profile.dishes:
            yield Line(f"{sentence_case(name)}: praised in {counted(fans, 'review')}")
            yield quote_line(quote)
        if not profile.dishes:
            yield Line("No one dish stands out in its reviews.")
            yield from opinion_lines(profile)
    elif profile.dishes:
        yield Line(f"Best liked: {listed(f'{name} ({fans})' for name, fans, _ in profile.dishes)}")


def hours_line(pick: Pick) -> Line:
    if not any(pick.place.hours):
        return Line("Hours unknown")
    runs = []
    for times, run in groupby(zip(WEEKDAYS, pick.place.hours, strict=True), key=lambda day: day[1]):
        first, *rest = (day[:3] for day, _ in run)
        runs.append(f"{first}{f'–{rest[-1]}' if rest else ''} {_opening(times)}")
    return Line(f"Hours: {', '.join(runs)}")


def comparison(picks: Sequence[Pick]) -> Iterator[Line]:
    letters = "ABC"[: len(picks)]
    for letter, pick in zip(letters, picks, strict=True):
        closed = " (closed for good)" if pick.place.is_open is False else ""
        yield Line(
            f"{letter}: {pick.place.name}, {pick.city}{closed}", Style.HEADING, pick.place.id
        )
    rows = [
        ["", *letters],
        ["Stars", *(f"{pick.stars:.1f}" if pick.stars else UNKNOWN for pick in picks)],
        ["Reviews", *(str(pick.reviews) for pick in picks)],
        ["Price", *("$" * (pick.place.price or 0) or UNKNOWN for pick in picks)],
    ]
    for aspect, wording in ASPECTS.items():
        scores = ({score.aspect: score for score in pick.aspects}.get(aspect) for pick in picks)
        rows.append([wording.label, *(f"{s.praise}:{s.blame}" if s else UNKNOWN for s in scores)])
    for need in dict.fromkeys(evidence.need for pick in picks for evidence in pick.evidence):
        found = (next((e for e in pick.evidence if e.need == need), None) for pick in picks)
        rows.append([sentence_case(need_label(need)), *map(_for_and_against, found)])
    width = max(len(row[0]) for row in rows)
    table = (row[0].ljust(width) + "".join(cell.rjust(8) for cell in row[1:]) for row in rows)
    yield Line("\n".join(table), Style.TABLE)
    yield Line("Pairs count reviewers for and against.", Style.ASIDE)
    for letter, pick in zip(letters, picks, strict=True):
        if pick.quotes or pick.warnings:
            yield from (Line(), Line(f"On {letter}:"), *quote_lines(pick))
            yield from warning_lines(pick)


def _for_and_against(evidence: Evidence | None) -> str:
    if evidence is None or evidence.score is None:
        return UNKNOWN
    return f"{evidence.good}:{evidence.bad}" if evidence.good + evidence.bad else "listed"


def _opening(times: list[list[int]] | None) -> str:
    if times is None:
        return "unknown"
    if times == [[0, DAY]]:
        return "all day and night"
    return " and ".join(f"{clock(opens)}–{clock(closes)}" for opens, closes in times) or "closed"
