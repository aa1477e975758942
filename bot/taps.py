"""Decide what a button's data asks for."""

import re
from dataclasses import replace

from bot import about, searching, together, top
from bot.personal import favourites, home_city, lists, privacy, profile, ratings, sharing, welcome
from bot.personal.panel import MOST_STARS, panel
from bot.personal.suggestions import suggest
from bot.reply import STALE, Reply, Verb
from bot.reviews import drafts, labelling, posting
from bot.turn import Turn
from index.results import Span
from nlp.question.parser import Question

_NUMBER = re.compile(r"[0-9]{1,19}")
_WELL_FORMED = re.compile(r"[a-z0-9_:]{1,64}")
# Their replies take the place of the message that was tapped.
_IN_PLACE = {
    *(Verb.PAGE, Verb.SUGGEST, Verb.FAVOURITES, Verb.RATINGS, Verb.SHARED, Verb.NEED),
    *(Verb.RATE, Verb.FILE, Verb.UNFILE, Verb.JOIN, Verb.LEAVE, Verb.FORGET, Verb.CANCEL),
    *(Verb.FIX, Verb.POST, Verb.DISCARD, Verb.REVIEWS, Verb.VOLUNTEER),
}
Parts = list[int | str]


def on_tap(turn: Turn, data: str, text: str = "") -> Reply:
    """`text` is the diner's answer, if this button has asked for one."""
    words = data.split(":") if _WELL_FORMED.fullmatch(data) else [""]
    parts: Parts = [int(word) if _NUMBER.fullmatch(word) else word for word in words]
    reply = (
        _on_search(turn, parts)
        or _on_saved(turn, parts, text)
        or _on_diner(turn, parts)
        or _on_review(turn, parts, text)
    )
    if reply is None:
        return Reply.saying(STALE, brief=True)
    return replace(reply, replaces=words[0] in _IN_PLACE and not reply.brief)


def _on_search(turn: Turn, parts: Parts) -> Reply | None:
    match parts:
        case [Verb.DETAILS, int(place_id)]:
            return about.details(turn, place_id)
        case [Verb.MAP, int(place_id)]:
            return about.show_map(turn, place_id)
        case [Verb.LIKE, int(place_id)]:
            return searching.find_like(turn, Question(), place_id)
        case [Verb.ASK, str(token)]:
            return searching.answer(turn, turn.request_for(token))
        case [Verb.TOP, str(token), str(name)]:
            return top.chosen(turn, turn.request_for(token), name)
        case [Verb.PAGE, str(token), int(offset), int(as_of)]:
            return searching.answer(turn, turn.request_for(token), offset, as_of=as_of)
        case [Verb.ABOUT, int(place_id), str(token), str(kind)]:
            return about.about(turn, place_id, turn.request_for(token), kind)
        case [Verb.SUGGEST, str(token), int(offset)]:
            return suggest(turn, turn.request_for(token), offset)
        case [Verb.JOIN | Verb.LEAVE as verb, str(token), int(began)]:
            return together.attend(turn, token, began, verb == Verb.JOIN)
        case [Verb.CHOOSE, str(token), int(began)]:
            return together.choose(turn, token, began)
    return None


def _on_saved(turn: Turn, parts: Parts, text: str) -> Reply | None:
    match parts:
        case [Verb.SAVE, int(place_id)]:
            return favourites.save(turn, place_id)
        case [Verb.REMOVE, int(place_id)]:
            return favourites.remove(turn, place_id)
        case [Verb.NOTE, int(place_id)]:
            return favourites.note(turn, place_id, text)
        case [Verb.MINE, int(place_id)]:
            return panel(turn, place_id)
        case [Verb.RATE, int(place_id), int(stars)] if stars <= MOST_STARS:
            return ratings.rate(turn, place_id, stars)
        case [Verb.DISMISS, int(place_id), 0 | 1 as is_dismissed]:
            return ratings.dismiss(turn, place_id, bool(is_dismissed))
        case [Verb.RATINGS, int(offset)]:
            return ratings.show(turn, offset)
        case [Verb.FAVOURITES, str(list_id), int(offset)]:
            return lists.show(turn, list_id, offset)
        case [Verb.FILE | Verb.UNFILE as verb, int(place_id), str(list_id)]:
            return lists.file(turn, place_id, list_id, verb == Verb.FILE)
        case [Verb.LISTS]:
            return lists.overview(turn)
        case [Verb.NEW_LIST, int(place_id)]:
            return lists.start_with(turn, place_id, text)
        case [Verb.RENAME, str(list_id)]:
            return lists.rename(turn, list_id, text)
        case [Verb.DELETE_LIST, str(list_id)]:
            return lists.delete(turn, list_id)
        case [Verb.RESTORE_LIST, str(list_id)]:
            return lists.restore(turn, list_id)
        case [Verb.SHARE, str(list_id)]:
            return sharing.share(turn, list_id)
        case [Verb.UNSHARE, str(list_id)]:
            return sharing.revoke(turn, list_id)
        case [Verb.SHARED, str(token), int(offset)]:
            return sharing.view(turn, token, offset)
        case [Verb.EXPORT, str(list_id)]:
            return privacy.export_list(turn, list_id)
    return None


def _on_diner(turn: Turn, parts: Parts) -> Reply | None:
    match parts:
        case [Verb.BEGIN, str(choice)]:
            return welcome.begin(turn, choice)
        case [Verb.NEED, str(need), str(level)]:
            return profile.set_need(turn, need, level)
        case [Verb.REMEMBER, str(token)]:
            return profile.remember(turn, turn.request_for(token))
        case [Verb.CITY, int(city_id)]:
            return home_city.choose_city(turn, city_id)
        case [Verb.FORGET, int(asked_at)]:
            return privacy.forget(turn, asked_at)
        case [Verb.CANCEL]:
            return Reply.saying("Nothing has changed.")
    return None


def _on_review(turn: Turn, parts: Parts, text: str) -> Reply | None:
    match parts:
        case [Verb.REVIEW, int(place_id)]:
            return drafts.open_review(turn, place_id)
        case [Verb.REVIEW, int(place_id), int(mark)]:
            return drafts.place_review(turn, place_id, mark)
        case [Verb.WRITE, int(place_id)]:
            return drafts.write(turn, place_id, text)
        case [Verb.FIX, int(place_id), str(topic), value]:
            return drafts.fix(turn, place_id, topic, str(value))
        case [Verb.POST, int(place_id), str(draft_id), 0 | 1 as is_public]:
            return posting.post(turn, place_id, draft_id, bool(is_public))
        case [Verb.DISCARD, int(place_id), str(review_id)]:
            return posting.discard(turn, place_id, review_id)
        case [Verb.PASS_ON, int(place_id), str(draft_id)]:
            return posting.pass_on(turn, place_id, draft_id)
        case [Verb.REVIEWS, int(offset)]:
            return drafts.show_all(turn, offset)
        case [Verb.MISREAD, int(place_id)]:
            return labelling.misread(turn, place_id)
        case [Verb.LABEL, int(review_id), int(start), int(end), str(topic), str(verdict)]:
            return labelling.label(turn, Span(review_id, start, end), topic, verdict)
        case [Verb.VOLUNTEER, 0 | 1 as is_willing]:
            return labelling.volunteer(turn, bool(is_willing))
    return None
