"""Run an exported transformer with ONNX Runtime, so that nothing but the export needs torch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from nlp.words import Floats

TOKENIZER = "tokenizer.json"
FLOAT = "float.onnx"
INT8 = "int8.onnx"
TOKENS_PER_BATCH = 512


class OnnxModel:
    def __init__(self, folder: Path, file: str) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        options = onnxruntime.SessionOptions()
        # Callers share out whole inputs, which keeps cores busier than sharing out each product.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / file,
            options,
            providers=["CPUExecutionProvider"],
            # On a CPU the fused step takes three times as long as the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    def __call__(self, inputs: Sequence[str] | Sequence[tuple[str, str]]) -> Floats:
        """One row of output for each text, or pair of texts. There must be at least one."""
        encoded = [
            (
                self.tokenizer.encode(*item)
                if isinstance(item, tuple)
                else self.tokenizer.encode(item)
            )
            for item in inputs
        ]
        return self.run([encoding.ids for encoding in encoded])

    def run(self, tokens: Sequence[Sequence[int]]) -> Floats:
        # Only inputs of one length share a batch, so there is no padding and no mask.
        lengths = np.array([len(ids) for ids in tokens])
        order, outputs = [], []
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            size = max(1, TOKENS_PER_BATCH // length)
            for first in range(0, len(alike), size):
                batch = np.array([tokens[number] for number in alike[first : first + size]])
                outputs += self._session.run(None, {"tokens": batch.astype(np.int64)})
            order.append(alike)
        return np.concatenate(outputs)[np.argsort(np.concatenate(order))]
