"""A question in normal form, on which each reader crosses out what it has understood."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from nlp.resources import settings
from nlp.words import plain

PHRASES = settings("questions")
NUMBERS = {"a": 1, "single": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "ten": 10}
CROSSED_OUT = "·"
# No phrase looks farther back than this, and so a long message costs no more for each word.
LOOK_BACK = 80

_SPELLINGS: dict[str, str] = PHRASES["spellings"]
_SIGNS = "|".join(re.escape(sign) for sign in _SPELLINGS if not sign.replace("'", "").isalpha())
_TOKEN = re.compile(
    rf"{_SIGNS}|\d+(?:[.:]\d+)?(?:[ap]m\b)?(?![^\W_])|[^\W_]+(?:['’][^\W_]+)*|\$+|[,.;:!?()\n]| - "
)


def normalise(text: str) -> str:
    words: list[str] = []
    for token in _TOKEN.findall(unicodedata.normalize("NFKC", text).lower()):
        word = "," if token in ",.;:!?()\n" or token == " - " else plain(token)
        word = _SPELLINGS.get(word, word)
        # A row of tacos, or of exclamation marks, says no more than one.
        if word and not (words and words[-1] == word and not token.isalnum()):
            words.append(word)
    return " ".join(words).strip(", ")


def name_key(name: str) -> str:
    return normalise(name).replace(" , ", " ")


@lru_cache(maxsize=1024)
def whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


@lru_cache(maxsize=1024)
def _ending(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern}) $")


class Sheet:
    def __init__(self, text: str) -> None:
        self.text = text
        self.unread = text
        # What remains to search reviews for: the unread words, and some that were read.
        self.topic = text

    def find(self, pattern: str) -> Iterator[re.Match[str]]:
        return whole_words(pattern).finditer(self.unread)

    def take(self, pattern: str, keep: bool = False) -> Iterator[re.Match[str]]:
        """Cross out each match as it is handed over."""
        for match in self.find(pattern):
            self.cross_out(*match.span(), keep=keep)
            yield match

    def took(self, pattern: str, keep: bool = False) -> bool:
        return bool(list(self.take(pattern, keep)))

    def cross_out(self, start: int, end: int, keep: bool = False) -> None:
        crossed = re.sub(r"\S", CROSSED_OUT, self.text[start:end])
        self.unread = self.unread[:start] + crossed + self.unread[end:]
        if not keep:
            self.topic = self.topic[:start] + crossed + self.topic[end:]

    def lead_in(self, position: int, pattern: str) -> int | None:
        """Where the pattern starts, if it comes directly before the position."""
        match = _ending(pattern).search(self.text, max(0, position - LOOK_BACK), position)
        return match.start() if match else None

    def follows(self, position: int, pattern: str) -> bool:
        return self.lead_in(position, pattern) is not None

    def precedes(self, position: int, pattern: str) -> re.Match[str] | None:
        return whole_words(pattern).match(self.text, position + 1)

    def is_negated(self, start: int, end: int) -> bool:
        """If so, the phrase is crossed out along with its negation."""
        negation = self.lead_in(start, PHRASES["negation"])
        if negation is not None:
            self.cross_out(negation, end)
        return negation is not None

    def phrases(self, longest: int) -> Iterator[tuple[int, int]]:
        """The runs of words from each word on, longest first, while they are still unread."""
        words = [match.span() for match in re.finditer(r"\S+", self.unread)]
        for first, (start, _) in enumerate(words):
            for _, end in reversed(words[first : first + longest]):
                phrase = self.unread[start:end]
                if CROSSED_OUT not in phrase and "," not in phrase:
                    yield start, end
