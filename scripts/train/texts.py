"""Read the training text: the project's own, CEBaB and MAMS."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from nlp.resources import TRAINING
from nlp.words import words_of

NO_ASPECT = "."
_CEBAB_ASPECTS = {"food": "food", "service": "service", "ambiance": "ambience", "noise": "noise"}
_MAMS_ASPECTS = {
    "food": "food",
    "service": "service",
    "staff": "service",
    "price": "price",
    "ambience": "ambience",
}
_SIGNS = {"positive": "+", "negative": "-", "neutral": "="}


@dataclass(frozen=True, slots=True)
class DietPassage:
    text: str
    stars: int
    labels: dict[str, str]


@dataclass(frozen=True, slots=True)
class AspectText:
    text: str
    # +, - or = for each aspect that is spoken of.
    signs: dict[str, str]
    # Aspects that are known not to be spoken of. The rest were not judged.
    absent: frozenset[str]


def _rows(folder: str) -> Iterator[list[str]]:
    for file in sorted((TRAINING / folder).glob("*.tsv")):
        for line in file.read_text("utf-8").splitlines():
            yield line.split("\t")


def diet_passages() -> list[DietPassage]:
    return [
        DietPassage(text, int(stars), dict(label.split("=") for label in labels.split()))
        for labels, stars, text in _rows("diets")
    ]


def own_aspect_texts(aspects: frozenset[str]) -> Iterator[AspectText]:
    for labels, text in _rows("aspects"):
        signs = {label.rstrip("+-="): label[-1].replace(".", "=") for label in labels.split()}
        yield AspectText(text, signs, aspects - signs.keys())


def cebab_texts(folder: Path) -> Iterator[AspectText]:
    for file in sorted(folder.glob("*.jsonl")):
        for row in map(json.loads, file.read_text("utf-8").splitlines()):
            votes = {ours: row[f"{its}_aspect_majority"] for its, ours in _CEBAB_ASPECTS.items()}
            yield AspectText(
                row["description"],
                {
                    name: _SIGNS[vote.lower()]
                    for name, vote in votes.items()
                    if vote.lower() in _SIGNS
                },
                frozenset(name for name, vote in votes.items() if vote == "unknown"),
            )


def mams_texts(folder: Path) -> Iterator[AspectText]:
    for file in sorted(folder.glob("*.xml")):
        for sentence in ElementTree.parse(file).iter("sentence"):
            signs = {
                _MAMS_ASPECTS[tag.attrib["category"]]: _SIGNS[tag.attrib["polarity"]]
                for tag in sentence.iter("aspectCategory")
                if tag.attrib["category"] in _MAMS_ASPECTS
            }
            absent = frozenset(_MAMS_ASPECTS.values()) - signs.keys()
            yield AspectText(sentence.findtext("text", ""), signs, absent)


def semeval_sentences(file: Path) -> set[tuple[str, ...]]:
    """The words of each test sentence, read only so that training can leave them out."""
    return {tuple(words_of(tag.text or "")) for tag in ElementTree.parse(file).iter("text")}
