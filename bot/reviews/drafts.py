"""Write a review, see how it reads, and correct that by a tap."""

import secrets
import time
from collections.abc import Iterator, Sequence
from textwrap import shorten

from bot.personal.listing import listing
from bot.personal.naming import identity, place_and_text, place_named, places_called
from bot.personal.panel import stars_label
from bot.reply import Button, CannotProceedError, Line, Reply, Style, Verb, in_rows
from bot.reviews.editing import keep_corrections
from bot.reviews.reading import LEAST_HAPPY_STARS, MOST_UNHAPPY_STARS, Glance, diets_in, quote_for
from bot.turn import Turn
from bot.wording.phrases import sentence_case
from db.catalogue import fingerprint
from db.diner_tables import DinerReview, tells_of_harm
from nlp.aspects import ASPECTS
from nlp.diets import ALLERGY, DIETS, allergens_stated, mention_of
from nlp.predictors.model import STARS

SHORTEST_DRAFT, LONGEST_DRAFT, MOST_REVIEWS = 10, 3000, 300
LONGEST_NAME = 100
NONE, INCIDENT = "none", "incident"
# A tap moves a finding on to the next of its values.
DIET_VALUES = {"good": "good", "bad": "bad", INCIDENT: "⚠ harm", NONE: "not about it"}
ASPECT_VALUES = {name: name for name in ("positive", "negative", "mixed", "neutral")} | {
    NONE: "not about it"
}
HOW_IT_WORKS = (
    "Tap to correct anything. Others see it only if you share it, without your name, as a goodfork "
    "diner's report."
)
REPLACES_HARM = (
    "This takes the place of your report of harm. If that still stands, tell of it here."
)
OFFER_OF_HELP = (
    "Sorry that it went badly. Shall I first pass this, with your Telegram id, to a person who "
    "runs this bot? Nothing is sent unless you tap."
)


def own_review(turn: Turn, place_id: int, draft: bool) -> DinerReview | None:
    own = (row for row in turn.private.rows(DinerReview) if row.place_id == place_id)
    return next((row for row in own if row.draft == draft and row.text), None)


def review_command(turn: Turn, text: str) -> Reply:
    turn.require_privacy()
    if not text:
        return show_all(turn)
    name, words = place_and_text(text)
    if len(name) > LONGEST_NAME or not places_called(turn, name):
        return Reply.saying("Which place? Send its name or number, a colon, and then your review.")
    if not words:
        return open_review(turn, place_named(turn, name, Verb.REVIEW))
    # It waits here if the diner has to be asked which branch they mean.
    turn.state.unplaced_review = words[: LONGEST_DRAFT + 1]
    mark = fingerprint(turn.state.unplaced_review)
    return place_review(turn, place_named(turn, name, Verb.REVIEW, mark), mark)


def place_review(turn: Turn, place_id: int, mark: int) -> Reply:
    text = turn.state.unplaced_review
    if mark != fingerprint(text):
        return open_review(turn, place_id)
    turn.state.unplaced_review = ""
    return write(turn, place_id, text)


def open_review(turn: Turn, place_id: int) -> Reply:
    if draft := own_review(turn, place_id, draft=True):
        return _draft_view(turn, draft)
    posted = own_review(turn, place_id, draft=False)
    return posted_view(posted) if posted else write(turn, place_id, "")


def write(turn: Turn, place_id: int, text: str) -> Reply:
    place = identity(turn, place_id)
    if len({row.place_id for row in turn.private.rows(DinerReview)} - {place_id}) >= MOST_REVIEWS:
        raise CannotProceedError(f"I can keep {MOST_REVIEWS} reviews. Delete one first.")
    if not SHORTEST_DRAFT <= len(text) <= LONGEST_DRAFT:
        limit = f", in {SHORTEST_DRAFT} to {LONGEST_DRAFT:,} characters" if text else ""
        question = f"Send your review of {place['name']}{limit}. Nobody sees it unless you agree."
        return turn.prompt(question, Verb.WRITE, place_id)
    glance = Glance.at(text, turn.guide.predictors)
    diets, stars = diets_in(text, glance), glance.stars
    if tells_of_harm(diets) and not glance.grade and (stars or 0) > MOST_UNHAPPY_STARS:
        stars = None
    draft = DinerReview(
        **place,
        draft=True,
        id=f"r{secrets.token_hex(4)}",
        text=text,
        stars=stars,
        diets=diets,
        aspects=glance.aspects,
        written_at=time.time(),
    )
    if before := own_review(turn, place_id, draft=True) or own_review(turn, place_id, draft=False):
        keep_corrections(before, draft, glance, turn.guide.predictors)
    turn.private.put(draft)
    return _draft_view(turn, draft)


def fix(turn: Turn, place_id: int, topic: str, value: str) -> Reply:
    draft = own_review(turn, place_id, draft=True)
    if draft is None:
        return Reply.saying("That draft has been posted or discarded.", brief=True)
    if topic == "stars" and value in map(str, STARS):
        draft.stars = int(value)
    elif topic in ASPECTS and value in ASPECT_VALUES:
        draft.aspects = draft.aspects | {topic: value}
    elif topic in DIETS and value in DIET_VALUES:
        allergens = allergens_stated(draft.text) or list(turn.profile.allergens)
        missed = {"allergens": allergens if topic == ALLERGY else []}
        stance = {"stance": "bad" if value == INCIDENT else value, "incident": value == INCIDENT}
        draft.diets = draft.diets | {
            topic: draft.diets.get(topic, missed) | stance | {"quote": quote_for(draft.text, value)}
        }
    turn.private.put(draft)
    return _draft_view(turn, draft)


def show_all(turn: Turn, offset: int = 0) -> Reply:
    rows = sorted(
        (row for row in turn.private.rows(DinerReview) if row.text), key=lambda row: -row.written_at
    )
    if not rows:
        return Reply.saying("No reviews yet. Send /review and a place's name or number.")

    def remark(row: DinerReview) -> str:
        return f"{_standing(row)} {shorten(row.text, 80, placeholder=' …')}"

    return listing(turn, "Your reviews", rows, offset, (Verb.REVIEWS,), (Verb.REVIEW,), remark)


def posted_view(review: DinerReview) -> Reply:
    lines = [
        *_opening(review),
        Line(f"{review.stars}★"),
        *_findings(review),
        Line(_standing(review)),
    ]
    change = "Make it private" if review.public else "Show it to others"
    buttons = [
        Button.to("Edit", Verb.WRITE, review.place_id),
        Button.to(change, Verb.POST, review.place_id, review.id, int(not review.public)),
        Button.to("Delete", Verb.DISCARD, review.place_id, review.id),
    ]
    return Reply(lines, [buttons])


def _draft_view(turn: Turn, draft: DinerReview) -> Reply:
    def to(label: str, verb: Verb, *arguments: object) -> Button:
        return Button.to(label, verb, draft.place_id, *arguments)

    glance = Glance.at(draft.text, turn.guide.predictors)
    lines = [*_opening(draft), Line(f"{glance.stars_in_words}."), *_findings(draft)]
    posted = own_review(turn, draft.place_id, draft=False)
    if posted and tells_of_harm(posted.diets) and not tells_of_harm(draft.diets):
        lines.append(Line(REPLACES_HARM, Style.WARNING))
    lines.append(Line(HOW_IT_WORKS, Style.ASIDE))
    # A diet that the model made nothing of can be given a finding too.
    named = [diet for diet in DIETS if mention_of(diet, draft.text)]
    changes = [
        to(f"{label}: {values[value]}", Verb.FIX, topic, _after(value, list(values)))
        for topic, label, value, values in _values(draft, [*named, *turn.needs.diets])
    ]
    buttons: list[Sequence[Button]] = [
        [to(stars_label(n, draft.stars), Verb.FIX, "stars", n) for n in STARS],
        *in_rows(changes),
    ]
    is_unhappy = glance.is_unhappy or (draft.stars or STARS[-1]) <= MOST_UNHAPPY_STARS
    is_unhappy = is_unhappy or tells_of_harm(draft.diets)
    if is_unhappy and turn.support_chat and not draft.passed_on:
        lines.append(Line(OFFER_OF_HELP))
        buttons.append([to("Pass it to a person", Verb.PASS_ON, draft.id)])
    elif not is_unhappy and (draft.stars or 0) >= LEAST_HAPPY_STARS:
        lines.append(Line("Glad you enjoyed it, and thanks for writing."))
    buttons.append(
        [
            to("Post and share", Verb.POST, draft.id, 1),
            to("Keep it private", Verb.POST, draft.id, 0),
        ]
    )
    buttons.append([to("Rewrite", Verb.WRITE), to("Discard", Verb.DISCARD, draft.id)])
    return Reply(lines, buttons)


def _opening(review: DinerReview) -> list[Line]:
    title = f"Your {'draft' if review.draft else 'review'}: {review.name}, {review.city}"
    return [Line(title, Style.HEADING), Line(review.text, Style.QUOTE)]


def _findings(review: DinerReview) -> list[Line]:
    return [
        Line(f"{label}: {values[value]}")
        for _, label, value, values in _values(review)
        if value != NONE
    ]


def _values(
    review: DinerReview, own_diets: Sequence[str] = ()
) -> Iterator[tuple[str, str, str, dict[str, str]]]:
    """Each finding's topic, label, value and possible values, and the same for `own_diets`."""
    for diet in dict.fromkeys([*review.diets, *own_diets]):
        found = review.diets.get(diet, {"stance": NONE, "incident": False})
        value = INCIDENT if found["incident"] else found["stance"]
        yield diet, sentence_case(DIETS[diet].label), value, DIET_VALUES
    for aspect, verdict in review.aspects.items():
        yield aspect, ASPECTS[aspect].label, verdict, ASPECT_VALUES


def _after(value: str, values: list[str]) -> str:
    return values[(values.index(value) + 1) % len(values)]


def _standing(review: DinerReview) -> str:
    if review.draft:
        return "A draft."
    if review.hidden:
        return "Hidden by the operator."
    return "Shared: others see it from the next build on." if review.public else "Private."
