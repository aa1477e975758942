"""How one place is shown in an answer. Reports are attributed, and nothing is called safe."""

from collections.abc import Iterator

from bot.reply import Line, Style
from bot.wording.phrases import counted, distance, listed, sentence_case
from index.needs import need_label
from index.results import Evidence, Pick, Quote
from nlp.aspects import ASPECTS
from nlp.question.sheet import PHRASES

WARNINGS_ON_A_CARD = 2
NO_DIET = Line("Not checked for any diet. Open a place to see its reports.", Style.WARNING)
# An unknown price or rating is said in any case.
_MAY_BE_UNKNOWN = {"when": "hours"} | {name: f["label"] for name, f in PHRASES["features"].items()}


def quote_line(quote: Quote) -> Line:
    return Line(" ".join(quote.text.split()), Style.QUOTE)


def card(pick: Pick, number: int | None = None, every_warning: bool = False) -> list[Line]:
    lines = [*heading(pick, number)]
    if pick.because:
        stars = pick.because.stars
        did = "saved" if pick.because.saved else f"gave {stars:g} stars to"
        lines.append(Line(f"Because you {did} {pick.because.name}"))
    if pick.expected_stars:
        lines.append(Line(f"From your ratings, you might give it ★ {pick.expected_stars:.1f}"))
    lines += (Line(evidence_summary(evidence)) for evidence in pick.evidence)
    lines += (Line(f"Related, but not your need. {evidence_summary(e)}") for e in pick.related)
    lines += quote_lines(pick)
    most = max(WARNINGS_ON_A_CARD, sum(evidence.incidents > 0 for evidence in pick.evidence))
    return [*lines, *warning_lines(pick, None if every_warning else most)]


def quote_lines(pick: Pick) -> Iterator[Line]:
    on_diets = {evidence.quote for evidence in pick.evidence + pick.related} - {None}
    for quote in pick.quotes:
        if pick.evidence and quote not in on_diets and not quote.by_diner:
            # Praise of the tacos must not pass for praise of the vegan tacos.
            yield Line("Not about your diet:")
        yield from attributed(quote)


def attributed(quote: Quote) -> list[Line]:
    source = [Line("A goodfork diner's report:", Style.ASIDE)] if quote.by_diner else []
    return [*source, quote_line(quote)]


def heading(pick: Pick, number: int | None = None) -> Iterator[Line]:
    place = pick.place
    yield Line(f"{number}. {place.name}" if number else place.name, Style.HEADING, place.id)
    if place.is_open is False:
        yield Line("Closed for good, according to the data.")
    facts = [
        f"★ {pick.stars:.1f} ({counted(pick.reviews, 'review')})" if pick.stars else "no stars",
        "$" * place.price if place.price else "price unknown",
        "" if pick.distance_km is None else distance(pick.distance_km),
        *(f"{label} unknown" for name, label in _MAY_BE_UNKNOWN.items() if name in pick.unknown),
    ]
    yield Line(" · ".join(filter(None, facts)))
    yield Line(address(pick))


def address(pick: Pick) -> str:
    written = pick.place.address
    # "12 Mesa Drive" does not say that it is in Mesa.
    has_city = f"{pick.place.city}," in written or f", {pick.place.city}" in written
    return written if has_city else ", ".join(filter(None, [written, pick.city]))


def evidence_summary(evidence: Evidence) -> str:
    label = sentence_case(need_label(evidence.need))
    reviewers, diners = evidence.good + evidence.bad, evidence.diners_good + evidence.diners_bad
    if evidence.score is None and not diners:
        return f"{label}: no evidence either way"
    parts = []
    if reviewers and evidence.score is not None:
        split = f" ({evidence.good} good, {evidence.bad} bad)" if evidence.bad else ""
        latest = f", latest {evidence.latest.year}" if evidence.latest else ""
        parts.append(
            f"{100 * evidence.score:.0f}/100 from {counted(reviewers, 'reviewer')}{split}{latest}"
        )
    if evidence.listed:
        parts.append("listed as catering for it" + ("" if reviewers else ", but no reviewer says"))
    if evidence.off_the_subject:
        parts.append("only about other dishes")
    if evidence.precautions:
        parts.append(f"they mention {listed(evidence.precautions)}")
    if diners:
        split = f"{evidence.diners_good} good, {evidence.diners_bad} bad"
        parts.append(f"{counted(diners, 'goodfork diner')} ({split})")
    return f"{label}: {'; '.join(parts)}"


def warning_lines(pick: Pick, most: int | None = None) -> Iterator[Line]:
    count = len(pick.warnings)
    if count:
        who = "One review reports" if count == 1 else f"{count} reviews report"
        harmed = listed(
            need_label(e.need) for e in pick.evidence if e.incidents + e.diners_incidents
        )
        which = f" ({harmed})" if len(pick.evidence) > 1 else ""
        yield Line(f"⚠ {who} a reaction or a wrong ingredient{which}:", Style.WARNING)
        yield from (line for quote in pick.warnings[:most] for line in attributed(quote))
    elif any(evidence.incidents for evidence in pick.evidence):
        yield Line("⚠ A review that has just been withdrawn reported harm.", Style.WARNING)
    if most and count > most:
        yield Line(f"Details has the other {count - most}.")


def badges(pick: Pick) -> list[str]:
    return [
        ASPECTS[score.aspect].good if score.badge > 0 else ASPECTS[score.aspect].bad
        for score in pick.aspects
        if score.badge
    ]
