"""A vector for each token, fitted so that their sums imitate the encoder's sentence vectors."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array, vstack
from tokenizers import Tokenizer

from nlp.onnx_model import TOKENIZER, OnnxModel
from nlp.words import Floats, Words

RIDGE = 0.05
# A word on its own says less about its use in a sentence than a sentence does.
LONE_WORD_WEIGHT = 0.5
SOLVER_STEPS = 12
ENCODING_STEPS = 24
_ROWS = "table.npy"


def unit(vectors: Floats) -> Floats:
    """Scaled to length one. A zero vector stays zero."""
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
    return scaled


@dataclass(frozen=True, slots=True)
class TokenTable:
    tokenizer: Tokenizer
    rows: Floats

    def embed(self, texts: Words) -> Floats:
        word_vectors = _tokens_by_word(self.tokenizer, texts.vocabulary) @ self.rows
        return unit(texts.counts() @ word_vectors)

    def save(self, folder: Path) -> None:
        """Beside the encoder's export, whose tokenizer it shares."""
        np.save(folder / _ROWS, self.rows.astype(np.float16))

    @classmethod
    def load(cls, folder: Path) -> "TokenTable":
        rows = np.load(folder / _ROWS).astype(np.float32)
        return cls(Tokenizer.from_file(str(folder / TOKENIZER)), rows)


def distil(
    encoder: OnnxModel,
    sentences: Sequence[str],
    threads: int,
    track: Callable[[range], Iterable[int]],
) -> TokenTable:
    """Fit the table to the sentences, to their rare words, and to every token on its own.

    The last two give a row to whatever the sentences lack, so a small corpus works too.
    """
    tokenizer = encoder.tokenizer
    rare = [word for word in Words.of(sentences).vocabulary if tokenizer.token_to_id(word) is None]
    texts = [*sentences, *rare]
    opening, closing = tokenizer.encode("").ids
    inputs = [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]
    inputs += [[opening, token, closing] for token in range(tokenizer.get_vocab_size())]
    targets = np.empty((len(inputs), encoder.run(inputs[:1]).shape[1]), np.float32)
    with ThreadPoolExecutor(threads) as pool:
        steps = range(ENCODING_STEPS)
        encoded = pool.map(encoder.run, (inputs[step::ENCODING_STEPS] for step in steps))
        for step in track(steps):
            targets[step::ENCODING_STEPS] = next(encoded)

    words = Words.of(texts)
    counts = words.counts() @ _tokens_by_word(tokenizer, words.vocabulary)
    counts = diags_array(1 / np.sqrt(counts.sum(axis=1).clip(min=1))) @ counts
    design = vstack([counts, eye_array(tokenizer.get_vocab_size())], "csr", np.float32)
    weights = np.full(len(inputs), LONE_WORD_WEIGHT, np.float32)
    weights[: len(sentences)] = 1
    return TokenTable(tokenizer, _ridge(diags_array(weights) @ design, weights[:, None] * targets))


def _tokens_by_word(tokenizer: Tokenizer, words: Sequence[str]) -> csr_array:
    pieces = [item.ids for item in tokenizer.encode_batch_fast(words, add_special_tokens=False)]
    tokens = np.fromiter(chain.from_iterable(pieces), np.int32)
    return csr_array(
        (np.ones(len(tokens), np.float32), tokens, np.cumsum([0, *map(len, pieces)])),
        shape=(len(words), tokenizer.get_vocab_size()),
    )


def _ridge(design: csr_array, targets: Floats) -> Floats:
    """Preconditioned conjugate gradients on all dimensions at once.

    scikit-learn's sparse solvers take the 384 dimensions one by one.
    """

    def dot(left: Floats, right: Floats) -> Floats:
        # A dimension that is always zero would give 0/0.
        products: Floats = np.einsum("ij,ij->j", left, right) + np.float32(1e-20)
        return products

    transposed = design.T.tocsr()
    inverse_diagonal = (1 / (design.power(2).sum(axis=0) + RIDGE))[:, None]
    residual = transposed @ targets
    solution: Floats = np.zeros_like(residual)
    direction = inverse_diagonal * residual
    error = dot(residual, direction)
    for _ in range(SOLVER_STEPS):
        image = transposed @ (design @ direction) + RIDGE * direction
        step = error / dot(direction, image)
        solution += step * direction
        residual -= step * image
        scaled = inverse_diagonal * residual
        error, last_error = dot(residual, scaled), error
        direction = scaled + error / last_error * direction
    return solution
