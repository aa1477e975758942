"""A linear model over words and word pairs, quick enough for every sentence of a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from nlp.resources import word_list
from nlp.words import Floats, Integers, Words

NEGATION_REACH = 4


@dataclass(frozen=True, slots=True)
class WordFeatures:
    """Columns for each word, then for each word when negated, then for each pair."""

    # Word 0 stands for every unknown word.
    words: dict[str, int]
    pairs: Integers

    def __len__(self) -> int:
        return 2 * len(self.words) + len(self.pairs)

    def word_numbers(self, texts: Words) -> Integers:
        return texts.mapped(lambda word: self.words.get(word, 0), np.int64)

    def pair_keys(self, texts: Words, numbers: Integers) -> Integers:
        """A number for each word with the one before it in its text."""
        before = np.roll(numbers, 1)
        before[texts.offsets[:-1][texts.lengths > 0]] = 0
        return before * len(self.words) + numbers

    def of(self, texts: Words) -> csr_array:
        numbers = self.word_numbers(texts)
        keys = self.pair_keys(texts, numbers)
        slots = np.searchsorted(self.pairs, keys).clip(max=len(self.pairs) - 1)
        columns = np.stack(
            [numbers + len(self.words) * negated(texts), 2 * len(self.words) + slots], axis=1
        )
        scale = np.repeat(1 / np.sqrt(texts.lengths.clip(min=1), dtype=np.float32), texts.lengths)
        values = np.stack([scale, scale * (self.pairs[slots] == keys)], axis=1)
        return csr_array(
            (values.ravel(), columns.ravel(), 2 * texts.offsets), shape=(len(texts), len(self))
        )


def negated(texts: Words) -> Integers:
    """1 for a word that shortly follows a negator, with no comma or "and" between them."""
    positions = np.arange(len(texts.ids))
    negator = np.maximum.accumulate(np.where(texts.among(word_list("negators")), positions, -1))
    barriers = np.where(texts.among({",", "and"}), positions + 1, 0)
    start = np.maximum(np.maximum.accumulate(barriers), texts.offsets[texts.text_numbers])
    reach = positions - negator
    return ((negator >= start) & (reach > 0) & (reach <= NEGATION_REACH)).astype(np.int64)


@dataclass(frozen=True, slots=True)
class WordModel:
    """Several logistic regressions, called heads, over the same features."""

    features: WordFeatures
    heads: list[str]
    weights: Floats
    biases: Floats

    def logits(self, texts: Words) -> Floats:
        logits: Floats = self.features.of(texts) @ self.weights + self.biases
        return logits

    def columns(self, heads: Sequence[str]) -> list[int]:
        return [self.heads.index(head) for head in heads]

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            words=np.frombuffer("\n".join(self.features.words).encode(), np.uint8),
            pairs=self.features.pairs,
            heads=self.heads,
            weights=self.weights.astype(np.float16),
            biases=self.biases,
        )

    @classmethod
    def load(cls, path: Path) -> "WordModel":
        with np.load(path) as saved:
            words = saved["words"].tobytes().decode().split("\n")
            return cls(
                WordFeatures({word: number for number, word in enumerate(words)}, saved["pairs"]),
                saved["heads"].tolist(),
                np.ascontiguousarray(saved["weights"], np.float32),
                saved["biases"].astype(np.float32),
            )
