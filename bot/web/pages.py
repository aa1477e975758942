"""The pages. They lay out the very lines that the bot sends."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse
from fastapi.templating import Jinja2Templates
from pydantic import Field

from bot.commands import example
from bot.conversation import FICTIONAL
from bot.messages import LONGEST_MESSAGE
from bot.personal.welcome import LIKE_PAYLOAD, PLACE_PAYLOAD, introduction
from bot.reply import GONE, Line
from bot.top import best_by_diet
from bot.web.api import City, Count
from bot.web.charts import charts_of
from bot.web.site import LONGEST_NAME, LONGEST_TEXT, MOST_RESULTS, TheSite
from bot.wording.cards import NO_DIET, card
from bot.wording.phrases import CHECK_WITH_STAFF, sentence_case
from bot.wording.places import aspect_lines, badge_lines
from db.errors import UnknownError
from index.guide import Guide
from nlp.aspects import ASPECTS
from nlp.diets import DIETS

PER_PAGE = 6
DIET_LABELS = {name: sentence_case(diet.label) for name, diet in DIETS.items()}
Name = Annotated[str, Field(max_length=LONGEST_NAME)]

router = APIRouter(include_in_schema=False)
templates = Jinja2Templates(Path(__file__).with_name("templates"))
templates.env.globals |= {
    "card": card,
    "diets": DIET_LABELS,
    "aspects": ASPECTS,
    "check_with_staff": CHECK_WITH_STAFF,
    "longest_question": LONGEST_MESSAGE,
}


def page(request: Request, name: str, status: int = 200, **values: object) -> HTMLResponse:
    is_demo = request.app.state.site.conversation.guides.corpus.fictional
    values["notice"] = FICTIONAL.text if is_demo else ""
    return templates.TemplateResponse(request, f"{name}.html", values, status)


def _sections(lines: Sequence[Line]) -> list[list[Line]]:
    """Parted at the blank lines. The demo's notice heads every page instead."""
    runs = groupby((line for line in lines if line != FICTIONAL), key=lambda line: bool(line.text))
    return [list(run) for has_text, run in runs if has_text]


def _covered(guide: Guide, state: str | None = None) -> list[str]:
    return [city.key for city, _ in guide.covered_cities() if state in (None, city.state)]


def _city_meant(guide: Guide, name: str) -> str:
    named = {key for keys in guide.locate(name).cities for key in keys}
    meant = [key for key in _covered(guide) if key in named]
    if len(meant) != 1:
        raise UnknownError(
            f"Which one: {'; '.join(meant)}?" if meant else "There is no data for that city."
        )
    return meant[0]


def _place_meant(guide: Guide, id: str) -> int:
    """By the id in the pages' own links, or by the source's, which the API gives."""
    place_id = int(id) if id.isdecimal() and guide.city_of(int(id)) else guide.place_id_of(id)
    if place_id is None:
        raise UnknownError(GONE)
    return place_id


@router.get("/")
def home(request: Request, site: TheSite) -> HTMLResponse:
    guide = site.guide
    states = dict.fromkeys(city.state for city, _ in guide.covered_cities())
    promise, coverage = introduction(guide)
    return page(
        request,
        "home",
        promise=promise,
        coverage=coverage,
        example=example(guide).strip("“”"),
        states={state: _covered(guide, state) for state in states},
    )


@router.get("/search")
def results(
    request: Request,
    site: TheSite,
    q: Annotated[str, Query(max_length=LONGEST_MESSAGE)] = "",
    city: City = "",
    n: Count = PER_PAGE,
) -> HTMLResponse:
    # A page has no use for commands, most of which need buttons.
    reply = site.conversation.ask(q.lstrip("/ "), n, city, on_a_page=True)
    is_lost = reply.request and not reply.request.cities and not reply.about
    return page(
        request,
        "results",
        q=q,
        city=city,
        sections=_sections(reply.lines),
        cities=_covered(site.guide)[: 2 * PER_PAGE] if is_lost else [],
        shown=n,
        # The city would lose to the one in the question, so its link leads to its own page.
        names_a_place=is_lost and bool(site.guide.parser.parse(q).locations.missing),
        more=min(MOST_RESULTS, n + PER_PAGE) if reply.has_more and n < MOST_RESULTS else 0,
    )


@router.get("/state/{state}")
def state_page(request: Request, site: TheSite, state: str) -> HTMLResponse:
    guide = site.guide
    state = guide.vocabulary.states.get(state.lower(), state.upper())
    if not (cities := _covered(guide, state)):
        raise UnknownError("There is no data for that state.")
    return page(request, "best", where=state, cities=cities, best=best_by_diet(guide, cities))


@router.get("/city/{city:path}")
def city_page(request: Request, site: TheSite, city: Name) -> HTMLResponse:
    guide = site.guide
    city = _city_meant(guide, city)
    best = best_by_diet(guide, [city])
    return page(request, "best", where=city, city=city, state=guide.cities[city].state, best=best)


@router.get("/place/{id:path}")
def place_page(request: Request, site: TheSite, id: Name) -> HTMLResponse:
    place_id = _place_meant(site.guide, id)
    payload = f"{PLACE_PAYLOAD}{place_id}"
    reply = site.conversation.ask(f"/start {payload}", on_a_page=True)
    pick = reply.about[0]
    # The page draws these as bars.
    drawn = [*badge_lines(pick), *aspect_lines(pick, ASPECTS)]
    return page(
        request,
        "place",
        pick=pick,
        badges=badge_lines(pick),
        home=site.guide.city_of(place_id),
        sections=_sections([line for line in reply.lines if line not in drawn]),
        bot_link=site.bot_link(payload),
    )


@router.get("/like/{id:path}")
def like_page(request: Request, site: TheSite, id: Name) -> HTMLResponse:
    place_id = _place_meant(site.guide, id)
    reply = site.conversation.ask(f"/start {LIKE_PAYLOAD}{place_id}", PER_PAGE)
    return page(
        request,
        "results",
        q="",
        city="",
        sections=_sections([reply.lines[0], NO_DIET, *reply.lines[1:]]),
    )


@router.get("/analytics")
def analytics(
    request: Request, site: TheSite, city: City = "", diet: str = next(iter(DIETS))
) -> HTMLResponse:
    guide = site.guide
    city, diet = city and _city_meant(guide, city), diet.lower().replace("-", "_")
    if diet not in DIETS:
        raise UnknownError(f"The diets are {', '.join(DIETS)}.")
    by_size = sorted(guide.cities, key=lambda key: -guide.cities[key].places)
    charts = charts_of(site.survey(guide), [city] if city else by_size, diet)
    return page(request, "analytics", city=city, diet=diet, cities=_covered(guide), charts=charts)


@router.get("/review")
def review_page(request: Request, site: TheSite) -> HTMLResponse:
    return page(request, "review", longest=LONGEST_TEXT, bot_link=site.bot_link("review"))


@router.get("/docs")
def docs(request: Request) -> HTMLResponse:
    # FastAPI's own page would load its scripts from a CDN.
    return page(request, "docs", api=request.app.openapi())
