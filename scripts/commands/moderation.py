"""The operator's say over diners' reviews and corrections."""

from argparse import Namespace

from bot.terminal import harmless
from db.diner_tables import tells_of_harm
from db.errors import DataError
from db.scores import ReviewDiet
from index.guide import Guides
from index.verdicts import Verdict
from nlp.aspects import ASPECTS
from scripts.settings import open_home


def reviews(args: Namespace) -> None:
    store = open_home().imported.diner_reviews
    for review_id, is_hidden in ((args.hide, True), (args.show, False)):
        if review_id and not store.hide(review_id.removeprefix("goodfork-"), is_hidden):
            raise DataError(f"No diner's review has the id {review_id}.")
    for review in store.offered():
        harm = ", reports harm" if tells_of_harm(review.diets) else ""
        state = "hidden" if review.hidden else "shown"
        print(
            harmless(f"{review.id}  {state}  {review.name}, {review.city}: {review.stars}★{harm}")
        )
        print(harmless(f"    {review.text}"))


def corrections(args: Namespace) -> None:
    corpus = open_home().imported
    if args.accept and args.accept == args.reject:
        raise DataError("One correction cannot be both accepted and rejected.")
    for wanted, accepted in ((args.accept, True), (args.reject, False)):
        meant = [c for c in corpus.corrections.all() if c.id == wanted]
        if wanted and not meant:
            raise DataError(f"No correction has the id {wanted}.")
        for correction in meant:
            corpus.corrections.rule(correction, accepted)
    guide = Guides(corpus).current()
    found = list(corpus.corrections.all())
    texts = corpus.catalogue.quoted({correction.review_id for correction in found})
    for c in found:
        reports: list[ReviewDiet] = []
        place = "A place that is no longer listed"
        if city := guide.city_of(c.place_id):
            place = f"{guide.place(c.place_id).name}, {city.name}"
            reports = guide.find(c.place_id)[0].diets.of_place(c.place_id)
        is_harm = any(
            c.verdict != Verdict.HARM
            and r.incident
            and (r.review_id, r.diet) == (c.review_id, c.topic)
            for r in reports
        )
        ruled = {True: "accepted", False: "rejected", None: ""}[c.accepted]
        state = ruled or (
            "accepting clears a warning" if is_harm else "agreed" if c.counts else "waiting"
        )
        print(
            f"{c.id}  {state}  {c.topic} is {c.verdict}: {c.agreeing} for, {c.disagreeing} against"
        )
        # A diet is judged on the whole review.
        review = texts[c.review_id]
        text = review.text[c.start : c.end] if c.topic in ASPECTS else review.text
        print(harmless(f"    {place}, review {review.source_id}: {' '.join(text.split())}"))
