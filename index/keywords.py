"""The keyword index: for each stem, the sorted numbers of the sentences that hold it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import count
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, vstack

from db.catalogue import fingerprint
from nlp.words import Flags, Integers, Words, keyword

# The stems are held as sorted fingerprints, which take a fraction of a dict's memory.
_TERMS, _STARTS, _POSTINGS = "terms.npy", "term-starts.npy", "postings.npy"


def sentences_by_term(sentences: Words) -> tuple[list[str], csr_array]:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    stop = numbers[""]
    terms = sentences.mapped(lambda word: numbers[keyword(word)])
    kept = terms != stop
    matrix = csr_array(
        (np.ones(kept.sum(), bool), (sentences.text_numbers[kept], terms[kept])),
        shape=(len(sentences), len(numbers)),
    )
    return list(numbers), matrix


class KeywordWriter:
    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._parts: list[csr_array] = []

    def add(self, terms: Sequence[str], matrix: csr_array) -> None:
        renumbered = np.array([self._numbers[term] for term in terms], np.int32)
        self._parts.append(
            csr_array(
                (matrix.data, renumbered[matrix.indices], matrix.indptr),
                shape=(matrix.shape[0], len(self._numbers)),
            )
        )

    def save(self, folder: Path) -> None:
        terms = np.fromiter(map(fingerprint, self._numbers), np.int64)
        np.save(folder / _TERMS, np.sort(terms))
        columns = terms.argsort().argsort().astype(np.int32)
        for part in self._parts:
            part.resize(part.shape[0], len(terms))
            part.indices = columns[part.indices]
        by_sentence, self._parts = vstack(self._parts, "csr"), []
        by_term = by_sentence.tocsc()
        np.save(folder / _STARTS, by_term.indptr)
        np.save(folder / _POSTINGS, by_term.indices.astype(np.int32, copy=False))


class KeywordIndex:
    def __init__(self, folder: Path) -> None:
        self._terms = np.load(folder / _TERMS)
        self._starts = np.load(folder / _STARTS)
        self._postings: Integers = np.asarray(np.load(folder / _POSTINGS, mmap_mode="r"))

    def holding(self, term: str) -> Integers:
        key = fingerprint(term)
        # For an unknown term, the two are the same.
        first = self._terms.searchsorted(key)
        after = self._terms.searchsorted(key, "right")
        return self._postings[self._starts[first] : self._starts[after]]

    def holding_all(self, terms: Sequence[str]) -> Integers:
        postings = sorted(map(self.holding, terms), key=len) or [self._postings[:0]]
        return reduce(lambda few, many: few[is_among(few, many)], postings)


def is_among(numbers: Integers, ascending: Integers) -> Flags:
    """Like `np.isin`, without reading through the long sorted array."""
    if not len(ascending):
        return np.zeros(numbers.shape, bool)
    # With another dtype, numpy would first convert all of the long array.
    slots = np.searchsorted(ascending, numbers.astype(ascending.dtype, copy=False))
    found: Flags = ascending[slots.clip(max=len(ascending) - 1)] == numbers
    return found
