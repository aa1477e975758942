"""Ask a diner whose taste is unknown to pick a few places."""

from collections.abc import Sequence

from bot.personal.records import history_in
from bot.reply import Button, Line, Reply, Verb
from bot.turn import Turn
from bot.wording import phrases
from index.search import well_known
from nlp.question.request import Request

PER_PAGE = 6


def suggest(turn: Turn, asked: Request, offset: int = 0, notes: Sequence[str] = ()) -> Reply:
    known = {opinion.place_id for opinion in history_in(turn.private).opinions}
    needs = Request(cities=asked.cities, radius_km=asked.radius_km).with_diets_of(asked)
    places = well_known(turn.guide, needs.with_more_diets(turn.profile), turn.origin)
    page = [place for place in places[offset : offset + PER_PAGE] if place.id not in known]
    texts = [
        *turn.keep(asked),
        *notes,
        "I don't know your taste yet. Pick a few places that you like, or /save any by name."
        if page
        else "I don't know your taste yet. Search, and save a place or two that you like.",
    ]
    if page:
        texts.append(f"Well known {phrases.where(asked)}, and not checked for any diet:")
        texts += (f"{number}. {place.name}" for number, place in enumerate(page, 1))
    token = turn.token_for(asked)
    has_more = len(places) > offset + PER_PAGE
    more = Button.to("Others", Verb.SUGGEST, token, offset + PER_PAGE) if has_more else None
    turn.show([place.id for place in page], more=more)
    buttons = [[Button.to(f"Save {place.name}", Verb.SAVE, place.id)] for place in page]
    buttons.append([*filter(None, [more]), Button.to("Now recommend", Verb.ASK, token)])
    return Reply(list(map(Line, texts)), buttons, request=turn.with_profile(asked))
