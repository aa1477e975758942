"""The HTTP API. Its users are the corpus's reviewers: it has no way to a diner's account."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Query, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError

from bot.as_json import Json, place_json, profile_json, reply_json
from bot.messages import LONGEST_MESSAGE
from bot.reviews.reading import Glance, moods_of
from bot.web.site import LONGEST_NAME, LONGEST_TEXT, MOST_RESULTS, TheSite
from db.errors import UnknownError
from index.profiles import profile_of
from index.recommend import Reviewer
from nlp.analysis import analyse, predicted
from nlp.predictors.model import VOTES
from nlp.question.request import Request as Needs


class Problem(BaseModel):
    error: str = Field(description="The cause")


router = APIRouter(responses={"4XX": {"model": Problem, "description": "A bad request"}})
Count = Annotated[int, Query(ge=1, le=MOST_RESULTS, description="How many places")]
City = Annotated[str, Query(max_length=LONGEST_NAME, description="A city or a state")]
# PostgreSQL refuses a NUL.
User = Annotated[
    str,
    Query(
        min_length=1, max_length=LONGEST_NAME, pattern=r"^[^\x00]*$", description="A reviewer's id"
    ),
]


class Text(BaseModel):
    text: str = Field(max_length=LONGEST_TEXT)
    stars: float | None = Field(default=None, ge=1, le=5)


class _Review(BaseModel):
    review: str = Field(min_length=1, max_length=LONGEST_TEXT)


async def _review(
    request: Request,
    review: Annotated[
        str | None, Query(max_length=LONGEST_TEXT, description="Required, here or in the body")
    ] = None,
) -> str:
    try:
        if review is not None:
            return _Review(review=review).review
        if "json" in request.headers.get("content-type", ""):
            return _Review.model_validate_json(await request.body()).review
        async with request.form() as form:
            return _Review.model_validate(dict(form)).review
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None


Review = Annotated[str, Depends(_review)]
_REVIEW_BODY = {
    "requestBody": {
        "content": {
            kind: {"schema": _Review.model_json_schema()}
            for kind in ("application/json", "application/x-www-form-urlencoded")
        }
    }
}


@router.get("/api/search")
def search(
    site: TheSite,
    q: Annotated[str, Query(min_length=1, max_length=LONGEST_MESSAGE, description="The question")],
    city: City = "",
    n: Count = 3,
) -> Json:
    """Answer one question, as the command ask does."""
    return reply_json(site.conversation.ask(q, n, city, on_a_page=True))


@router.get("/api/restaurant/{id:path}")
def restaurant(site: TheSite, id: Annotated[str, Path(description="The source's id")]) -> Json:
    """One place, with its evidence and warnings for every diet, and its sub-topic scores."""
    guide = site.guide
    if (place_id := guide.place_id_of(id)) is None:
        raise UnknownError("No place has that id.")
    return profile_json(profile_of(guide, place_id, Needs(), every_diet=True))


@router.post("/api/analyze")
def analyze(site: TheSite, review: Text) -> Json:
    """What one review says, as the command analyze does."""
    return analyse(review.text, review.stars, site.guide.predictors)


@router.post("/api/draft", openapi_extra=_REVIEW_BODY)
def draft(site: TheSite, review: Review) -> Json:
    """Quick enough to follow typing: likely stars, and each sentence's mood from -1 to 1."""
    glance = Glance.at(review, site.guide.predictors)
    return {
        "stars": glance.stars_in_words,
        "aspects": glance.aspects_in_words,
        "remark": glance.remark(has_support=bool(site.conversation.support_chat)),
        "unhappy": glance.is_unhappy,
        "sentences": [{"text": text, "mood": mood} for text, mood in moods_of(review)],
    }


@router.get("/random_user")
def random_user(site: TheSite) -> Json:
    """The id of some reviewer of the corpus."""
    guide = site.guide
    if (user := guide.corpus.scores.any_reviewer(guide.generation)) is None:
        raise UnknownError("The corpus has no ratings with a reviewer.")
    return {"user": user}


@router.get("/list")
def top_ratings(site: TheSite, user: User, n: Count = 10) -> Json:
    """A reviewer's highest ratings."""
    rated = Reviewer(site.guide, user).rated()[:n]
    return {"results": [place_json(place) | {"stars": stars} for place, stars in rated]}


@router.get("/recommend")
def recommend(
    site: TheSite,
    user: User,
    n: Count = 10,
    city: City = "",
    category: Annotated[str, Query(max_length=LONGEST_NAME)] = "",
) -> Json:
    """Places for a reviewer, and the stars that they would give each."""
    reviewer = Reviewer(site.guide, user)
    places = reviewer.recommended(n, city, category)
    stars = {place.source_id: reviewer.expected_stars(place.source_id) for place in places}
    return {"results": list(map(place_json, places)), "predicted": stars}


def _predicting(label: str) -> Callable[..., Any]:
    def predict(site: TheSite, review: Review) -> Json:
        return {label: predicted(review, site.guide.predictors)[label]}

    return predict


for _label in ("stars", *VOTES):
    _what = "each number of stars" if _label == "stars" else f"enough votes for {_label}"
    router.post(
        f"/{_label}",
        name=_label,
        openapi_extra=_REVIEW_BODY,
        description=f"The chance of {_what}, or null if the corpus could not teach that.",
    )(_predicting(_label))
