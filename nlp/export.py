"""Export a sentence-transformers model to ONNX. This imports torch, which takes seconds."""

import logging
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer
from transformers.utils.logging import disable_progress_bar

from nlp.onnx_model import FLOAT, INT8, TOKENIZER

LONGEST_INPUT = 160
FLOAT_WEIGHTS = "float.weights"


class _OnTokens(torch.nn.Module):
    def __init__(self, model: torch.nn.Module, call: Callable[[torch.Tensor], torch.Tensor]):
        super().__init__()
        self.model, self._call = model, call

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return self._call(tokens)


def export(
    model: torch.nn.Module,
    call: Callable[[torch.Tensor], torch.Tensor],
    tokenizer: Tokenizer,
    folder: Path,
) -> None:
    """Write what `OnnxModel` reads: `call` in float and in int8, and its tokenizer."""
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.no_padding()
    tokenizer.enable_truncation(LONGEST_INPUT)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    example = torch.tensor([tokenizer.encode("A table for two, please.").ids] * 2)
    # The tracer and the quantiser give pages of advice that an operator cannot act on.
    logging.disable(logging.WARNING)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            _OnTokens(model, call).eval(),
            (example,),
            folder / FLOAT,
            input_names=["tokens"],
            output_names=["output"],
            dynamic_axes={"tokens": {0: "batch", 1: "length"}, "output": {0: "batch"}},
            dynamo=False,
        )
        # Without the reduced range, sums overflow on processors that lack VNNI.
        graph = _without_aliases(onnx.load(folder / FLOAT))
        quantize_dynamic(graph, folder / INT8, per_channel=True, reduce_range=True)
    logging.disable(logging.NOTSET)


def _without_aliases(model: onnx.ModelProto) -> onnx.ModelProto:
    """A weight that is used twice gets an alias, which the quantiser would leave in float."""
    weights = {weight.name for weight in model.graph.initializer}
    aliases = {}
    for node in list(model.graph.node):
        if node.op_type == "Identity" and node.input[0] in weights:
            aliases[node.output[0]] = node.input[0]
            model.graph.node.remove(node)
        else:
            node.input[:] = [aliases.get(name, name) for name in node.input]
    return model


def export_encoder(name: str, folder: Path) -> None:
    """Export an encoder, given by its name on the Hugging Face hub or by its folder."""
    disable_progress_bar()  # type: ignore[no-untyped-call]
    model = SentenceTransformer(name, device="cpu", model_kwargs={"attn_implementation": "eager"})

    def embed(tokens: torch.Tensor) -> torch.Tensor:
        output = model({"input_ids": tokens, "attention_mask": torch.ones_like(tokens)})
        return torch.nn.functional.normalize(output["sentence_embedding"])

    export(model, embed, model.tokenizer.backend_tokenizer, folder)
    # From a file of their own the weights are mapped, so only the tokens in use take memory.
    onnx.save(
        onnx.load(folder / FLOAT),
        folder / FLOAT,
        save_as_external_data=True,
        location=FLOAT_WEIGHTS,
    )


if __name__ == "__main__":
    try:
        export_encoder(sys.argv[1], Path(sys.argv[2]))
    except (OSError, ValueError) as error:
        sys.exit(str(error).partition("\n")[0])
