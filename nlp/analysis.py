"""What one review says, read by the same code and models as in a build."""

from typing import Any

from nlp.aspects import read_aspects
from nlp.diet_reader import read_diets
from nlp.sentences import SplitTexts


def analyse(text: str, stars: float | None = None) -> dict[str, Any]:
    """Diets and aspects on which the text says nothing are left out."""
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
        for report in read_diets(split, [stars])
    }
    # No model predicts these from text.
    unpredicted = dict.fromkeys(("stars", "useful", "funny", "cool"))
    return {"diets": diets, "aspects": read_aspects(split.words).verdicts(), **unpredicted}
