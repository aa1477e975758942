"""Fine-tune the stance model on the project's passages, and export it in int8."""

import argparse
import copy
import json
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from sentence_transformers import CrossEncoder
from tokenizers import Tokenizer
from tqdm import tqdm

from nlp.diets import DIETS
from nlp.export import LONGEST_INPUT, export
from nlp.onnx_model import FLOAT
from nlp.sentences import sentence_spans
from nlp.stance import OUTCOMES, STANCE_MODEL
from scripts.train import plain_deberta
from scripts.train.texts import diet_passages, own_aspect_texts

BASE = "cross-encoder/nli-deberta-v3-xsmall"
# Each outcome starts as the nearest judgement that the base model already makes.
STARTS_AS = {
    "none": "neutral",
    "good": "entailment",
    "bad": "contradiction",
    "incident": "contradiction",
}
COMMON_TOKENS = 26_000
FARTHEST_POSITION = 64
BATCH = 24

Example = tuple[str, str, int]


def examples(rng: random.Random) -> Iterator[Example]:
    """Passages, some with unrelated remarks around them as they would have in a real review."""
    remarks = [item.text for item in own_aspect_texts(frozenset()) if item.text[-1] in ".!"]
    for passage in diet_passages():
        for diet, label in passage.labels.items():
            room = max(0, 3 - len(sentence_spans(passage.text))) * (rng.random() < 0.5)
            before = rng.sample(remarks, int(room > 0 and rng.random() < 0.4))
            after = rng.sample(remarks, rng.randint(0, room))
            text = " ".join([*before, passage.text, *after])
            yield text, DIETS[diet].claim, OUTCOMES.index("none" if label == "other" else label)


def shrink_deberta(model: Any, tokenizer: Tokenizer, texts: Sequence[str]) -> tuple[Any, Tokenizer]:
    """Drop rare tokens, which are two thirds of its size, and far positions, half of its time."""
    spec = json.loads(tokenizer.to_str())
    pieces = spec["model"]["vocab"]
    used = {token for encoding in tokenizer.encode_batch(texts) for token in encoding.ids}
    letters = {n for n, (piece, _) in enumerate(pieces) if len(piece) == 1 and piece.isascii()}
    kept = sorted(used | letters | set(range(COMMON_TOKENS)))
    spec["model"]["vocab"] = [pieces[token] for token in kept]
    spec["added_tokens"] = [token for token in spec["added_tokens"] if token["id"] < COMMON_TOKENS]

    weights = model.state_dict()
    config = copy.deepcopy(model.config)
    words = "deberta.embeddings.word_embeddings.weight"
    positions = "deberta.encoder.rel_embeddings.weight"
    middle = config.position_buckets
    weights[words] = weights[words][kept]
    weights[positions] = weights[positions][middle - FARTHEST_POSITION : middle + FARTHEST_POSITION]
    config.vocab_size = len(kept)
    config.attention_probs_dropout_prob = 0.0
    config.position_buckets, config.max_relative_positions = -1, FARTHEST_POSITION
    smaller = type(model)(config)
    smaller.load_state_dict(weights)
    return smaller, Tokenizer.from_str(json.dumps(spec))


def load_base(name: str) -> tuple[Any, Tokenizer]:
    """The base model with an output for each outcome."""
    encoder = CrossEncoder(name, device="cpu", model_kwargs={"attn_implementation": "eager"})
    model: Any = encoder.model
    tokenizer = encoder.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    texts = [f"{text} {claim}" for text, claim, _ in examples(random.Random(0))]
    model, tokenizer = shrink_deberta(model, tokenizer, texts)
    head = torch.nn.Linear(model.classifier.in_features, len(OUTCOMES))
    if "entailment" in model.config.label2id:
        rows = [model.config.label2id[STARTS_AS[outcome]] for outcome in OUTCOMES]
        head.load_state_dict({k: v[rows] for k, v in model.classifier.state_dict().items()})
    model.classifier = head
    tokenizer.enable_truncation(LONGEST_INPUT)
    return model.float(), tokenizer


def batches(tokenizer: Tokenizer, rng: random.Random) -> list[list[tuple[list[int], int]]]:
    """One epoch, with passages of like length together so that little time goes on padding."""
    encoded = [(tokenizer.encode(text, claim).ids, label) for text, claim, label in examples(rng)]
    encoded.sort(key=lambda item: len(item[0]) + 6 * rng.random())
    epoch = [encoded[first : first + BATCH] for first in range(0, len(encoded), BATCH)]
    rng.shuffle(epoch)
    return epoch


def fine_tune(model: Any, tokenizer: Tokenizer, epochs: int, rate: float, seed: int) -> None:
    rng = random.Random(seed)
    steps = [batch for _ in range(epochs) for batch in batches(tokenizer, rng)]
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model.to(device).train()
    # Words that the passages lack must stay in step with the words that they hold.
    model.get_input_embeddings().requires_grad_(False)
    # The head has to part "bad" from "incident", which start out the same.
    groups = [
        {"params": model.base_model.parameters(), "lr": rate},
        {
            "params": [
                p for n, p in model.named_parameters() if not n.startswith(model.base_model_prefix)
            ],
            "lr": 10 * rate,
        },
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.08 * len(steps)), 1 - step / len(steps))
    )
    for batch in tqdm(steps, desc="Training", mininterval=10):
        rows = [torch.tensor(tokens) for tokens, _ in batch]
        tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True).to(device)
        labels = torch.tensor([label for _, label in batch], device=device)
        with torch.autocast(device, torch.bfloat16):
            logits = model(input_ids=tokens, attention_mask=(tokens != 0).long()).logits
        loss: Any = torch.nn.functional.cross_entropy(logits.float(), labels, label_smoothing=0.05)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    model.cpu().eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", default=BASE, help="a DeBERTa-v3's hub name or folder")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--rate", type=float, default=7e-5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=STANCE_MODEL)
    parser.add_argument("--keep-float", action="store_true", help="to measure what int8 loses")
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    model, tokenizer = load_base(args.base)
    fine_tune(model, tokenizer, args.epochs, args.rate, args.seed)
    export(
        model, lambda tokens: plain_deberta.logits(model, tokens).softmax(-1), tokenizer, args.out
    )
    if not args.keep_float:
        (args.out / FLOAT).unlink()
    print(f"Wrote {args.out}", file=sys.stderr)


if __name__ == "__main__":
    main()
