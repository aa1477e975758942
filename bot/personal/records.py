"""A diner's rows, in the forms that the conversation and the search work with."""

from db.diner_tables import DinerProfile, Favourite, FavouriteList, Rating
from db.diners import Account
from index.history import History, Opinion
from nlp.question.request import Request


def profile_in(account: Account) -> Request:
    stored = (Request.model_validate_json(row.request) for row in account.rows(DinerProfile))
    return next(stored, Request())


def favourites_in(account: Account) -> list[Favourite]:
    """Newest first."""
    kept = (favourite for favourite in account.rows(Favourite) if not favourite.removed_at)
    return sorted(kept, key=lambda favourite: -favourite.saved_at)


def lists_in(account: Account) -> list[FavouriteList]:
    kept = (row for row in account.rows(FavouriteList) if not row.removed_at)
    return sorted(kept, key=lambda row: row.name.casefold())


def history_in(account: Account) -> History:
    saved = {favourite.place_id: favourite for favourite in favourites_in(account)}
    rated = {rating.place_id: rating for rating in account.rows(Rating)}
    opinions = []
    for place_id in saved | rated:
        favourite, rating = saved.get(place_id), rated.get(place_id)
        times = [favourite.saved_at] if favourite else []
        opinions.append(
            Opinion(
                place_id=place_id,
                name=(favourite or rated[place_id]).name,
                saved=favourite is not None,
                stars=rating.stars if rating else None,
                dismissed=bool(rating and rating.dismissed),
                since=int(1000 * min([*times, rating.rated_at] if rating else times)),
            )
        )
    return History(tuple(opinions))
