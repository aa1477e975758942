"""Let diners say what a quote really says, when they spot a misreading or are asked."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.reply import STALE, Button, CannotProceedError, Line, Reply, Style, Verb
from bot.turn import Turn
from bot.wording.cards import quote_line
from db.corrections import ENOUGH_DINERS
from db.diner_tables import Label, Volunteer
from index.doubts import doubtful_quotes, readings_shown
from index.results import Reading, Span
from index.verdicts import Verdict
from nlp.aspects import ASPECTS
from nlp.diets import DIETS

SECONDS_BETWEEN_QUESTIONS = 6 * 3600
MOST_LABELS, MOST_SHOWN, LONGEST_SPAN = 2000, 8, 100_000
WORDS = {Verdict.GOOD: "good", Verdict.BAD: "bad", Verdict.NONE: "not about it"}
ON_A_DIET = WORDS | {Verdict.BAD: "bad, no harm", Verdict.HARM: "harm"}
OWN_WORDS = "goodfork diners' reports are not here, since each was checked by its writer."


def invitation(turn: Turn) -> Reply:
    is_in = bool(turn.private.rows(Volunteer))
    text = (
        "A model reads the reviews, and it errs. A few times a day at most, I can add a question "
        "about one quote to an answer. Your answers are stored, and correct the next build."
    )
    button = Button.to("Stop asking" if is_in else "Yes, ask me", Verb.VOLUNTEER, int(not is_in))
    return Reply([Line(text)], [[button]])


def volunteer(turn: Turn, is_willing: bool) -> Reply:
    (turn.private.put if is_willing else turn.private.drop)(Volunteer(diner=turn.diner.id))
    return Reply.saying("Thank you. /improve stops it." if is_willing else "I won't ask any more.")


def with_a_question(turn: Turn, reply: Reply) -> Reply:
    """The reply, and now and then a question about one of its places for a diner who is willing."""
    if not (reply.picks and turn.is_private) or reply.replaces:
        return reply
    for willing in turn.private.rows(Volunteer):
        if time.time() > willing.asked_at + SECONDS_BETWEEN_QUESTIONS and (
            doubt := _doubt(turn, reply)
        ):
            willing.asked_at = time.time()
            turn.private.put(willing)
            aspect = ASPECTS[doubt.topic].label.lower()
            question = f"By the way: does this speak badly of the {aspect}?"
            answers = {"Yes, badly": Verdict.BAD, "No": Verdict.NOT_BAD}
            lines = [*reply.lines, Line(), Line(question, Style.ASIDE), quote_line(doubt.quote)]
            row = [_button(label, doubt, verdict) for label, verdict in answers.items()]
            return replace(reply, lines=lines, buttons=[*reply.buttons, row])
    return reply


def misread(turn: Turn, place_id: int) -> Reply:
    turn.require_privacy()
    turn.city_of(place_id)
    readings = readings_shown(turn.guide, place_id, turn.needs)[:MOST_SHOWN]
    if not readings:
        return Reply.saying("I quote no reviewer on that place.", brief=True)
    lines = [Line("What does it really say?", Style.HEADING)]
    buttons: list[Sequence[Button]] = []
    for number, reading in enumerate(readings, 1):
        label = (DIETS | ASPECTS)[reading.topic].label.lower()
        words = ON_A_DIET if reading.topic in DIETS else WORDS
        read_as = words[reading.verdict]
        lines += [Line(f"{number}. On {label}, read as {read_as}:"), quote_line(reading.quote)]
        others = (v for v in words if v != reading.verdict)
        buttons.append([_button(f"{number}. {words[v].capitalize()}", reading, v) for v in others])
    rule = f"It counts once {ENOUGH_DINERS} diners agree. Only the operator can clear harm."
    return Reply([*lines, Line(rule, Style.ASIDE), Line(OWN_WORDS, Style.ASIDE)], buttons)


def label(turn: Turn, span: Span, topic: str, verdict: str) -> Reply:
    verdicts = [*WORDS, Verdict.NOT_BAD] if topic in ASPECTS else [*ON_A_DIET]
    is_sound = span.review < 2**31 and span.start < span.end < LONGEST_SPAN
    review = turn.guide.corpus.corrections.fingerprint_of(span.review) if is_sound else None
    if review is None or topic not in DIETS | ASPECTS or verdict not in verdicts:
        raise CannotProceedError(STALE)
    if len(turn.account.rows(Label)) >= MOST_LABELS:
        raise CannotProceedError("You've given all the answers that I can keep. Thank you!")
    where = {"review": review, "start": span.start * (topic in ASPECTS), "end": span.end}
    turn.account.put(Label(diner=turn.diner.id, topic=topic, verdict=verdict, **where))
    return Reply.saying("Thank you. That's noted.", brief=True)


def _doubt(turn: Turn, reply: Reply) -> Reading | None:
    """Everyone is asked about a place's quotes in one order, so that their answers meet."""
    answered = {(own.review, own.start, own.topic) for own in turn.private.rows(Label)}
    for doubt in _doubts(turn, reply):
        review = turn.guide.corpus.corrections.fingerprint_of(doubt.span.review)
        if (review, doubt.span.start, doubt.topic) not in answered:
            return doubt
    return None


def _doubts(turn: Turn, reply: Reply) -> Iterator[Reading]:
    for pick in reply.picks:
        yield from doubtful_quotes(turn.guide, pick.place.id)


def _button(label: str, reading: Reading, verdict: Verdict) -> Button:
    return Button.to(label, Verb.LABEL, *reading.span, reading.topic, verdict)
