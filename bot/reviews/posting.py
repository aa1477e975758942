"""What becomes of a draft: it is posted, passed to a person, or discarded."""

import time

from bot.personal.naming import stored
from bot.personal.ratings import give_stars
from bot.reply import Button, CannotProceedError, Letter, Line, Reply, Style, Verb
from bot.reviews.drafts import NONE, posted_view
from bot.turn import Turn
from db.diner_tables import DinerReview, Rating


def post(turn: Turn, place_id: int, review_id: str, is_public: bool) -> Reply:
    """The button names the very text that was shown, so consent cannot pass to another."""
    review = _meant(turn, place_id, review_id)
    is_hidden = any(
        row.hidden for row in turn.private.rows(DinerReview) if row.place_id == place_id
    )
    if review.stars is None:
        return Reply.saying("Tap its stars first.", brief=True)
    if review.draft:
        turn.private.drop(review)
        give_stars(turn, place_id, review.stars)
    if review.draft or is_public != review.public:
        review.written_at = time.time()
    review.diets = {diet: found for diet, found in review.diets.items() if found["stance"] != NONE}
    review.aspects = {name: verdict for name, verdict in review.aspects.items() if verdict != NONE}
    # Editing does not undo the operator's decision.
    review.draft, review.public, review.hidden = False, is_public, is_hidden
    turn.private.put(review)
    return posted_view(review)


def discard(turn: Turn, place_id: int, review_id: str) -> Reply:
    review = _meant(turn, place_id, review_id)
    turn.private.drop(review)
    if review.hidden:
        # Only the operator's decision stays, or it could be undone by writing the text again.
        turn.private.put(
            DinerReview(
                **review.model_dump(exclude={"text", "diets", "aspects"}),
                text="",
                diets={},
                aspects={},
            )
        )
    # Its text stays in the chat, in case the tap was a slip.
    what = "draft" if review.draft else "review"
    lines = [
        Line(f"Deleted your {what} of {review.name}. It said:"),
        Line(review.text, Style.QUOTE),
    ]
    rating = None if review.draft else stored(turn, Rating, place_id)
    if not (rating and rating.stars):
        return Reply(lines)
    lines.append(Line(f"Your rating of {rating.stars}★ stays."))
    return Reply(lines, [[Button.to("Change or clear the rating", Verb.MINE, place_id)]])


def pass_on(turn: Turn, place_id: int, review_id: str) -> Reply:
    review = _meant(turn, place_id, review_id)
    if review.passed_on or not turn.support_chat:
        return Reply.saying("That has been passed on already, or cannot be.", brief=True)
    review.passed_on = True
    turn.private.put(review)
    lines = [
        Line(f"A diner would like help: {review.name}, {review.city}", Style.HEADING),
        Line(review.text, Style.QUOTE),
        Line(
            f"They agreed to this being sent. To reach them: tg://user?id={turn.diner.id.rpartition(':')[2]}"
        ),
    ]
    letter = Letter(turn.support_chat, lines, "Sorry, I couldn't pass it on. Nobody has seen it.")
    return Reply([Line("Passed on. Your draft is still there, to post or discard.")], letter=letter)


def _meant(turn: Turn, place_id: int, review_id: str) -> DinerReview:
    for row in turn.private.rows(DinerReview):
        if (row.place_id, row.id) == (place_id, review_id) and row.text:
            return row
    raise CannotProceedError("That text has been replaced or deleted. /review shows what there is.")
