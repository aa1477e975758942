"""Answers that a diner can post into any chat, one place at a time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.conversation import Conversation
from bot.reply import Line, Reply, Style
from bot.reviews.reading import Glance
from bot.turn import Diner
from bot.wording.cards import card, evidence_summary, heading
from bot.wording.phrases import diet_small_print
from nlp.question.request import Request

INLINE_RESULTS = 8
_A_DRAFT = re.compile(r"\s*review\b:?(.*)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True, slots=True)
class InlineCard:
    id: int
    title: str
    description: str
    lines: Sequence[Line]


def inline_cards(
    conversation: Conversation, diner: Diner, text: str
) -> tuple[list[InlineCard], str]:
    """The cards, or else a hint. Others will see them, so only the diner's city is carried over."""
    if draft := _A_DRAFT.fullmatch(text):
        return _on_a_draft(conversation, draft[1].strip())
    reply = conversation.ask(text, INLINE_RESULTS, conversation.city_of(diner))
    cards = []
    for pick in reply.picks:
        caution = "" if pick.confirmed else "Not confirmed. "
        small_print = caution + diet_small_print(reply.request or Request())
        lines = [*card(pick, every_warning=True), Line(small_print, Style.ASIDE)]
        summary = [
            *map(evidence_summary, pick.evidence),
            *(line.text for line in [*heading(pick)][1:]),
        ]
        cards.append(
            InlineCard(
                pick.place.id,
                f"⚠ {pick.place.name}" if pick.warnings else pick.place.name,
                caution + " · ".join(summary),
                conversation.finished(Reply(lines)).lines,
            )
        )
    plain = (line.text for line in reply.lines if line.text and line.style is Style.PLAIN)
    return cards, "" if cards else next(plain, "Nothing fits.")


def _on_a_draft(conversation: Conversation, text: str) -> tuple[list[InlineCard], str]:
    """Nothing is stored or sent. The hint leads to the private chat, where /review can do both."""
    if not text:
        return [], "Type your review, and I'll guess its stars"
    glance = Glance.at(text, conversation.guides.current().predictors)
    lines = [Line(text, Style.QUOTE), Line(glance.stars_in_words, Style.ASIDE)]
    card = InlineCard(0, glance.stars_in_words, glance.aspects_in_words, lines)
    return [card], glance.remark(has_support=bool(conversation.support_chat))
