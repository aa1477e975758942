"""Cut texts into words once, for the vectors, keywords, sub-topics and dishes to share."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np
import Stemmer
from numpy.typing import NDArray
from scipy.sparse import csr_array

from nlp.resources import word_list

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|[$;,]")


@lru_cache(maxsize=2**18)
def plain(word: str) -> str:
    """One spelling for "Jalapeño's" and "jalapenos", and for "didn’t" and "didnt"."""
    letters = unicodedata.normalize("NFKD", word.lower().replace("’", "'"))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return bare.replace("n't", "nt").replace("'s", "s")


def words_of(text: str) -> list[str]:
    return [plain(word) for word in WORD.findall(text)]


@lru_cache(maxsize=2**18)
def keyword(word: str) -> str:
    """The stem under which a word is indexed; empty for a stop word."""
    # A stemmer must not be shared between threads, and a new one costs a microsecond.
    return "" if word in word_list("stop") else str(Stemmer.Stemmer("english", 0).stemWord(word))


def keywords_of(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(keyword, words_of(text))))


@dataclass(frozen=True, slots=True)
class Words:
    """Many texts as one array of word numbers. Text n is `ids[offsets[n] : offsets[n + 1]]`."""

    vocabulary: list[str]
    ids: Integers
    offsets: Integers

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Words":
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        ids: list[int] = []
        offsets = [0]
        for text in texts:
            ids += map(numbers.__getitem__, WORD.findall(text.lower()))
            offsets.append(len(ids))
        vocabulary = [plain(word) for word in numbers]
        return cls(vocabulary, np.array(ids, np.int32), np.array(offsets, np.int32))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Integers:
        return np.diff(self.offsets)

    @property
    def text_numbers(self) -> Integers:
        """For each word, the text that it is in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def mapped(self, function: Callable[[str], int], dtype: type = np.int32) -> NDArray[Any]:
        """A function of each word, worked out once for each distinct one."""
        values: NDArray[Any] = np.fromiter(map(function, self.vocabulary), dtype)
        return values[self.ids]

    def among(self, wanted: Container[str]) -> Flags:
        return self.mapped(wanted.__contains__, bool)

    def counts(self) -> csr_array:
        """Texts by vocabulary. A repeated word is stored repeatedly, which products allow."""
        ones = np.ones(len(self.ids), np.float32)
        return csr_array((ones, self.ids, self.offsets), shape=(len(self), len(self.vocabulary)))
