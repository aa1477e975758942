"""Work out the request that a message makes, given the one before it."""

from collections.abc import Sequence

from nlp.diets import ALLERGY, DIETS
from nlp.question.parser import Question
from nlp.question.request import DIET_FIELDS, Request
from nlp.words import keyword, keywords_of

_PLACE_FIELDS = ("cities", "district", "radius_km")
_ADDING_UP = ("excluded", "aspects", "features")
_WORDS = ("topic", "extra")


def next_request(
    last: Request, question: Question, said: Request, home: Request, afresh: bool
) -> Request:
    """`said` has the question's cities, and `home` is where a new search looks, if anywhere."""
    if question.adds_to_the_food and (last.cuisines or last.dishes):
        foods = (food.label.lower() for food in said.cuisines + said.dishes)
        said = said.but(cuisines=(), dishes=(), extra=" ".join([said.extra, *foods]).strip())
    last = _still_meant(last, question, said)
    if not (afresh or said.is_for_new_places) and _is_follow_up(last, question, said):
        request = _amended(last, said)
    else:
        request = _new(last, said)
        last = home if home.has_place else last.but(district=None)
    place = said if said.has_place else last
    request = request.but(**{name: getattr(place, name) for name in _PLACE_FIELDS})
    if not said.cities and question.locations.not_cities:
        request = request.but(cities=_without(request.cities, question.locations.not_cities))
    return request.without_needs(question.denied_diets)


def _still_meant(last: Request, question: Question, said: Request) -> Request:
    """The last request, less what this message takes back."""
    if said.ignores_profile:
        last = without(last, "diets")
    elif question.says_instead and said.diets:
        # A preference gives way, but nobody swaps an allergy for a diet.
        last = last.without_needs([diet for diet in last.diets if not DIETS[diet].medical])
    if question.is_alone:
        last = last.without_needs(last.guests)
    is_the_only_one = question.is_lenient and len(last.strict) == 1
    last = last.but(strict=() if is_the_only_one else _without(last.strict, question.relaxed))
    is_another_search = bool(said.topic or said.diets)
    return last.but(
        only_held_back=False, ignores_profile=last.ignores_profile and not is_another_search
    )


def _new(last: Request, said: Request) -> Request:
    """A new search inherits the diner's needs. Other diets replace only the preferences."""
    if said.diets and not said.guests:
        last = last.without_needs(
            [diet for diet in last.diets if diet != ALLERGY and diet not in last.strict]
        )
    # A guest has had their meal.
    has_eaten = last.cuisines or last.dishes or last.topic or said.is_for_new_places
    return said.with_more_diets(last.without_needs(last.guests) if has_eaten else last)


def _is_follow_up(last: Request, question: Question, said: Request) -> bool:
    if question.is_marked_follow_up or question.price_step:
        return True
    if (said.ignores_profile or question.is_lenient) and not said.topic:
        return True
    if said.cuisines or said.dishes:
        # After "a fancy dinner", a bare "French" fills in the blank.
        is_bare = said.stated().keys() <= {"cuisines", "dishes", "topic"}
        return is_bare and not (last.cuisines or last.dishes)
    needs = said.stated().keys() - set(_PLACE_FIELDS)
    if not last.has_place:
        # The diner is answering "which city?".
        return said.has_place
    return not (said.extra or (said.when and said.when.meal) or (said.has_place and needs))


def _amended(last: Request, said: Request) -> Request:
    if (said.cuisines or said.dishes) and (last.cuisines or last.dishes):
        last = without(without(without(last, "cuisines"), "dishes"), "topic")
    if said.min_price or said.max_price:
        last = without(last, "price")
    for name in ("cuisines", "dishes"):
        if {food.terms for food in getattr(last, name)} & {food.terms for food in said.excluded}:
            last = without(last, name)
    wanted = {food.terms for food in said.cuisines + said.dishes}
    last = last.but(excluded=tuple(food for food in last.excluded if food.terms not in wanted))
    changes = said.stated()
    for name in _ADDING_UP:
        changes[name] = tuple(dict.fromkeys(getattr(last, name) + getattr(said, name)))
    for name in _WORDS:
        changes[name] = " ".join(
            dict.fromkeys(f"{getattr(last, name)} {getattr(said, name)}".split())
        )
    return last.but(**changes).with_diets_of(last.with_more_diets(said))


def without(request: Request, limit: str) -> Request:
    """The request with one limit lifted, by the limit's name."""
    if limit in request.features:
        return request.but(features=_without(request.features, [limit]))
    fields = {"price": ("min_price", "max_price"), "topic": ("extra",), "diets": DIET_FIELDS}
    lifted = request.but(**{name: getattr(Request(), name) for name in fields.get(limit, (limit,))})
    foods = {"cuisines": request.cuisines, "dishes": request.dishes}.get(limit, ())
    gone = {term for food in foods for term in food.terms}
    gone |= set(keywords_of(request.extra)) if limit == "topic" else set()
    return lifted.but(topic=" ".join(w for w in request.topic.split() if keyword(w) not in gone))


def stepped(request: Request, step: int, prices_shown: Sequence[int]) -> Request:
    """Cheaper than the dearest place just shown, or dearer than the cheapest."""
    if step < 0:
        most = max(prices_shown, default=request.max_price or 3) - 1
        return request.but(min_price=None, max_price=max(1, most))
    if step > 0:
        least = min(prices_shown, default=request.min_price or 2) + 1
        return request.but(min_price=min(4, least), max_price=None)
    return request


def _without(items: Sequence[str], unwanted: Sequence[str]) -> tuple[str, ...]:
    return tuple(item for item in items if item not in unwanted)
