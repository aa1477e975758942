"""What one review says, read by the same code and models as in a build."""

from math import isnan
from typing import Any

from nlp.aspects import read_aspects
from nlp.diet_reader import read_diets
from nlp.grades import grade_in
from nlp.predictors.model import STARS, VOTES, Predictors
from nlp.sentences import SplitTexts


def analyse(
    text: str, stars: float | None = None, predictors: Predictors | None = None
) -> dict[str, Any]:
    """Diets and aspects on which the text says nothing are left out."""
    grade = grade_in(text)
    split = SplitTexts.of([text])
    diets = {
        report.diet: {
            "stance": report.stance.value,
            "score": round(report.score, 3),
            "incident": report.incident,
            "allergens": report.allergens,
            "precautions": report.precautions,
            "quote": text[slice(*report.quote)].strip(),
        }
        for report in read_diets(split, [stars or grade])
    }
    aspects = read_aspects(split.words).verdicts()
    return {"diets": diets, "aspects": aspects, "grade": grade, **predicted(text, predictors)}


def predicted(text: str, predictors: Predictors | None) -> dict[str, Any]:
    """None for whatever the corpus could not teach."""
    found: dict[str, Any] = dict.fromkeys(("stars", *VOTES))
    if not predictors or not text.strip():
        return found
    if (chances := predictors.stars([text])) is not None:
        found["stars"] = {
            str(n): round(float(c), 4) for n, c in zip(STARS, chances[0], strict=True)
        }
    if (chances := predictors.votes([text])) is not None:
        known = (
            pair for pair in zip(VOTES, chances[0].tolist(), strict=True) if not isnan(pair[1])
        )
        found |= {kind: round(chance, 4) for kind, chance in known}
    return found
