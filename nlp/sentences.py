"""Split reviews into sentences, as spans of their text."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from nlp.resources import word_list
from nlp.words import Words

Span = tuple[int, int]

# A quote has to fit a phone's screen, and some people write without full stops.
LONGEST_SENTENCE = 400

_NO_ABBREVIATION = "".join(rf"(?<!\b{word}\.)" for word in sorted(word_list("abbreviations")))
_STOP = rf"(?:[!?]|\.(?i:{_NO_ABBREVIATION}(?<!\b[a-z]\.)))[.!?]*+[\"'”’)]*+"
# Reviews often run sentences together, as in "menu.I would".
_BEFORE_THE_NEXT = r"(?=\s|$|[A-Z])"
_TRAILING_OFF = r"\.{2,}+(?!\s*[A-Z])"
_SENTENCE = (
    rf"[^\s.!?](?:[^.!?\n]++|{_TRAILING_OFF}|(?!{_STOP}{_BEFORE_THE_NEXT})[.!?]++)*+(?:{_STOP})?"
)

# NLTK's Punkt needs a download to know abbreviations, misses run-together sentences, and is slower.
_SENTENCES = re.compile(_SENTENCE)
_PIECES = re.compile(rf"\S.{{0,{LONGEST_SENTENCE - 1}}}(?<=\S)(?=\s|$)|\S{{1,{LONGEST_SENTENCE}}}")


def sentence_spans(text: str) -> list[Span]:
    spans: list[Span] = []
    for sentence in _SENTENCES.finditer(text):
        start, end = sentence.span()
        if end - start <= LONGEST_SENTENCE:
            spans.append((start, end))
        else:
            spans += [piece.span() for piece in _PIECES.finditer(text, start, end)]
    return spans


@dataclass(frozen=True, slots=True)
class SplitTexts:
    """Texts with their sentences numbered straight through, and each sentence's words."""

    texts: Sequence[str]
    texts_of: list[int]
    spans: list[Span]
    words: Words

    @classmethod
    def of(cls, texts: Sequence[str]) -> "SplitTexts":
        texts_of: list[int] = []
        spans: list[Span] = []
        for number, text in enumerate(texts):
            spans += sentence_spans(text)
            texts_of += [number] * (len(spans) - len(texts_of))
        sentences = (texts[n][start:end] for n, (start, end) in zip(texts_of, spans, strict=True))
        return cls(texts, texts_of, spans, Words.of(sentences))

    def sentences_of(self, text: int) -> range:
        return range(bisect_left(self.texts_of, text), bisect_left(self.texts_of, text + 1))

    def sentence(self, first: int, last: int | None = None) -> str:
        """One sentence, or a run of them from one text."""
        end = self.spans[first if last is None else last][1]
        return self.texts[self.texts_of[first]][self.spans[first][0] : end]
