"""What the predictors see of a text: its words and pairs of words, and how it is laid out."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np
from scipy.sparse import csr_array, vstack

from nlp.linear import negated
from nlp.words import Floats, Integers, Words

BUCKETS = 2**21
# A review's verdict tends to open or close it, so those words get columns of their own too.
EDGE_WORDS = 12
TEXTS_AT_ONCE = 10_000
MARKS = ("\n\n", "\n", "  ", "...", *'!?"(*-:.,$')
_PAIRING, _NEGATED, _OPENING, _CLOSING = np.array([1_000_003, 11, 22, 33], np.uint32)
_SCATTERING = np.uint32(2_654_435_761)
_SHAPES = bytes.maketrans(
    f"{ascii_lowercase}{ascii_uppercase}{digits}".encode(), b"a" * 26 + b"A" * 26 + b"0" * 10
)
_REPEATS = re.compile(rb"(?<=a)a+|(?<=A)A+|(?<=0)0+")
_CAPITALISED = re.compile(r"\b[A-Z]\w+")


def hashed(texts: Sequence[str], with_habits: bool = False) -> csr_array:
    """A 1 in the bucket of each word and pair that a text holds."""
    parts = []
    for first in range(0, len(texts), TEXTS_AT_ONCE):
        some = texts[first : first + TEXTS_AT_ONCE]
        part = _hashed(Words.of(some))
        parts.append(part + _habits(some) if with_habits else part)
        parts[-1].sum_duplicates()
        parts[-1].data[:] = 1
    return vstack(parts, "csr")


def _habits(texts: Sequence[str]) -> csr_array:
    """Capitalised words, and runs of a text's shape. Votes follow the writer too."""
    rows = []
    for text in texts:
        shape = _REPEATS.sub(b"", text.encode(errors="replace").translate(_SHAPES)).ljust(4)
        runs = np.ndarray(len(shape) - 3, "<u4", shape, strides=(1,)) * _SCATTERING >> 11
        names = [zlib.crc32(word.encode()) % BUCKETS for word in _CAPITALISED.findall(text)]
        rows.append(np.append(runs, names).astype(np.int32))
    return _ones(np.concatenate(rows), np.cumsum([0, *map(len, rows)], dtype=np.int32))


def _ones(buckets: Integers, starts: Integers) -> csr_array:
    entries = np.ones(len(buckets), np.float32), buckets, starts
    return csr_array(entries, shape=(len(starts) - 1, BUCKETS))


def _hashed(texts: Words) -> csr_array:
    words = texts.mapped(lambda word: zlib.crc32(word.encode()), np.uint32)
    owners = texts.text_numbers
    before = np.arange(len(words)) - texts.offsets[owners]
    pairs = np.where(before > 0, np.roll(words, 1), 0) * _PAIRING + words * np.uint32(31)
    edges = np.where(texts.lengths[owners] - before <= EDGE_WORDS, words + _CLOSING, pairs)
    edges = np.where(before < EDGE_WORDS, words + _OPENING, edges)
    kinds = [words + _NEGATED * negated(texts).astype(np.uint32), pairs, edges]
    buckets = (np.stack(kinds, axis=1).ravel() % BUCKETS).astype(np.int32)
    return _ones(buckets, len(kinds) * texts.offsets)


def layout(texts: Sequence[str]) -> Floats:
    return np.log1p([[len(text), *map(text.count, MARKS)] for text in texts], dtype=np.float32)


@dataclass(frozen=True, slots=True)
class Weighting:
    """TF-IDF over the buckets that training saw often enough."""

    # Each bucket's column, and each column's weight. Column 0 takes the rest, and weighs nothing.
    columns: Integers
    rarities: Floats

    @classmethod
    def fitted(cls, buckets: csr_array, fewest: int) -> "Weighting":
        counts = np.zeros(BUCKETS, np.int64)
        for some in np.array_split(buckets.indices, 1 + buckets.nnz // BUCKETS // 4):
            counts += np.bincount(some, minlength=BUCKETS)
        kept = counts >= fewest
        rarities = np.append(0, 1 + np.log(buckets.shape[0] / counts[kept]))
        return cls((kept.cumsum() * kept).astype(np.int32), rarities.astype(np.float32))

    def of(self, buckets: csr_array) -> csr_array:
        """It reuses the memory of `buckets`, which for a whole corpus is much."""
        for first in range(0, buckets.shape[0], TEXTS_AT_ONCE):
            starts = buckets.indptr[first : first + TEXTS_AT_ONCE + 1]
            entries = slice(starts[0], starts[-1])
            lengths = np.diff(starts)
            buckets.indices[entries] = self.columns[buckets.indices[entries]]
            values = self.rarities[buckets.indices[entries]]
            rows = np.arange(len(lengths)).repeat(lengths)
            buckets.data[entries] = values / np.sqrt(np.bincount(rows, values**2)).clip(min=1)[rows]
        shape = buckets.shape[0], len(self.rarities)
        return csr_array((buckets.data, buckets.indices, buckets.indptr), shape=shape)
