"""Replies as JSON, for programs."""

from typing import Any

from bot.reply import Reply
from bot.wording.cards import badges
from db.catalogue import Place
from index.results import Pick, Profile, Quote
from nlp.question.request import Request

Json = dict[str, Any]
_EVIDENCE = ("score", "good", "bad", "incidents", "listed", "diners_good", "diners_bad")


def reply_json(reply: Reply) -> Json:
    return {
        "message": reply.text,
        "understood": _understood(reply.request or Request()),
        "results": [_pick(pick) for pick in reply.picks if pick.confirmed],
        "unconfirmed": [_pick(pick) for pick in reply.picks if not pick.confirmed],
        "about": [_pick(pick) for pick in reply.about],
        "buttons": [{"label": b.label, "data": b.data} for row in reply.buttons for b in row],
        "files": [{"name": f.name, "text": f.content.decode("utf-8-sig")} for f in reply.files],
    }


def place_json(place: Place) -> Json:
    return {"id": place.source_id, "name": place.name, "city": place.city}


def profile_json(profile: Profile) -> Json:
    pick, opinions = profile.pick, {"praise": profile.praise, "criticism": profile.criticism}
    return _pick(pick) | {
        "is_open": pick.place.is_open,
        "categories": pick.place.categories,
        "aspects": {s.aspect: {"praise": s.praise, "blame": s.blame} for s in pick.aspects},
        "badges": badges(pick),
        "dishes": [{"name": n, "fans": fans, "quote": _quote(q)} for n, fans, q in profile.dishes],
        **{name: quote and _quote(quote) for name, quote in opinions.items()},
    }


def _understood(request: Request) -> Json:
    names = [key.rpartition(", ")[0] or key for key in request.cities]
    return request.model_dump(exclude={"like"}) | {
        "city": names[0] if names else None,
        "cuisines": [food.label for food in request.cuisines],
        "dishes": [food.label for food in request.dishes],
        "excluded": [food.label for food in request.excluded],
    }


def _pick(pick: Pick) -> Json:
    return place_json(pick.place) | {
        "city": pick.city,
        "address": pick.place.address,
        "price": pick.place.price,
        "stars": pick.stars,
        "distance_km": pick.distance_km,
        "unknown": pick.unknown,
        "because": pick.because and pick.because.name,
        "expected_stars": pick.expected_stars,
        "diets": {e.need: {name: getattr(e, name) for name in _EVIDENCE} for e in pick.evidence},
        "quotes": list(map(_quote, pick.quotes)),
        "warnings": list(map(_quote, pick.warnings)),
    }


def _quote(quote: Quote) -> Json:
    return {"review_id": quote.review_id, "text": quote.text, "by_diner": quote.by_diner}
