"""Turn a survey into the plain data that static/analytics.js draws."""

from collections.abc import Sequence

from bot.as_json import Json
from bot.wording.phrases import sentence_case
from index.data_profile import CURVE_POINTS, Counts, DataProfile
from index.survey import FAILING, WELL_RATED, Standing, Survey
from nlp.diets import DIETS
from nlp.question.sheet import PHRASES
from nlp.resources import settings


def charts_of(survey: Survey, cities: Sequence[str], diet: str) -> Json:
    places, links = survey.similar(cities)
    profile = survey.profile(set(cities))
    generic = settings("foods")["generic"]
    return {
        "places": profile.places,
        "reviews": profile.reviews,
        "sunburst": [
            _ring(state or "No state", [
                _ring(city, [
                    _ring(sentence_case(DIETS[name].label), list(map(_point, standings)))
                    for name, standings in diets.items()
                ])
                for city, diets in towns.items() if diets
            ])
            for state, towns in survey.best(set(cities)).items()
        ],
        "scatter": list(map(_point, survey.against_stars(set(cities), diet))),
        "limits": {"stars": WELL_RATED, "score": 100 * FAILING},
        "nodes": [
            {
                "name": place.name,
                "url": f"/place/{place.id}",
                "kind": next((name for name in place.categories if name not in generic), "Other"),
            }
            for place in places
        ],
        "links": links,
        "bars": _bars(profile),
        "shares": CURVE_POINTS.round(2).tolist(),
        "curves": {"places": profile.by_place, "reviewers": profile.by_reviewer},
    }  # fmt: skip


def _ring(name: str, children: list[Json]) -> Json:
    return {"name": name, "children": children}


def _point(standing: Standing) -> Json:
    diet = standing.diet
    return {
        "name": f"⚠ {standing.place.name}" if diet.incidents else standing.place.name,
        "url": f"/place/{standing.place.id}",
        "value": diet.good,
        "reviewers": diet.good + diet.bad,
        "score": round(100 * diet.score),
        "stars": standing.stars and round(standing.stars, 1),
        "disappoints": standing.disappoints,
    }


def _bars(profile: DataProfile) -> dict[str, Counts]:
    labels = {name: feature["label"] for name, feature in PHRASES["features"].items()}
    labels |= {name: diet.label for name, diet in DIETS.items()}
    return {
        "Places by city": profile.cities if len(profile.cities) > 1 else [],
        "Places by category": profile.categories,
        "Places by attribute": [(sentence_case(labels[name]), n) for name, n in profile.features],
        "Reviews by stars": [(f"{stars}★", n) for stars, n in profile.stars],
        "Characters in a review, by its stars": [
            (f"{stars}★", n) for stars, n in profile.length_by_stars
        ],
        "Percentage of reviews with a vote": profile.votes,
    }
