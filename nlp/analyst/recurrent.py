"""A one-layer GRU with early stopping, whose embeddings start from GloVe or the token table."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from nlp.analyst.examples import Examples, Scorer
from nlp.token_table import TokenTable
from nlp.words import Floats, Words, words_of

MOST_WORDS, VOCABULARY, HIDDEN = 200, 20_000, 64
BATCH, MOST_EPOCHS, PATIENCE, LEARNING_RATE = 32, 10, 1, 2e-3
CHECKING_SHARE = 10


class _Network(nn.Module):
    def __init__(self, vectors: Floats, classes: int) -> None:
        super().__init__()
        start = torch.tensor(vectors / (vectors.std() or 1), dtype=torch.float32)
        self.embedding = nn.Embedding(len(start), start.shape[1], padding_idx=0, _weight=start)
        self.dropout = nn.Dropout(0.3)
        self.gru = nn.GRU(vectors.shape[1], HIDDEN, batch_first=True)
        self.out = nn.Linear(HIDDEN, classes)

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        states, _ = self.gru(self.dropout(self.embedding(words)))
        logits: torch.Tensor = self.out(states.masked_fill(words[..., None] == 0, -1).amax(dim=1))
        return logits


def fit_gru(examples: Examples, embedding: Path, glove: Path | None) -> Scorer:
    torch.manual_seed(0)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    counts = Counter(word for text in examples.texts for word in words_of(text))
    # Number 0 is padding, and number 1 any other word.
    vocabulary = ["", "?", *(word for word, _ in counts.most_common(VOCABULARY))]
    numbers = {word: number for number, word in enumerate(vocabulary)}
    vectors = (
        _glove(glove, numbers) if glove else TokenTable.load(embedding).embed(Words.of(vocabulary))
    )
    network = _Network(vectors, len(examples.classes)).to(device)

    def logits(texts: Sequence[str]) -> torch.Tensor:
        # A long review's verdict tends to come last.
        rows = [[numbers.get(w, 1) for w in words_of(text)[-MOST_WORDS:]] or [1] for text in texts]
        found: torch.Tensor = network(pad_sequence([*map(torch.tensor, rows)], True).to(device))
        return found

    def scores(texts: Sequence[str]) -> Floats:
        network.eval()
        with torch.no_grad():
            batches = [logits(texts[n : n + BATCH]) for n in range(0, len(texts), BATCH)]
        return torch.cat(batches).log_softmax(dim=1).cpu().numpy()

    chance = np.random.default_rng(0)
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    checked, learnt = np.split(
        chance.permutation(len(examples)), [1 + len(examples) // CHECKING_SHARE]
    )
    check = examples.only(checked)
    best = (np.inf, 0, network.state_dict())
    for epoch in range(MOST_EPOCHS):
        network.train()
        for rows in np.array_split(chance.permutation(learnt), 1 + len(learnt) // BATCH):
            batch = examples.only(rows)
            optimiser.zero_grad()
            labels = torch.tensor(batch.labels, dtype=torch.long, device=device)
            torch.autograd.backward(nn.functional.cross_entropy(logits(batch.texts), labels))
            optimiser.step()
        loss = -scores(check.texts)[np.arange(len(check)), check.labels].mean()
        if loss < best[0]:
            best = loss, epoch, deepcopy(network.state_dict())
        elif epoch > best[1] + PATIENCE:
            break
    network.load_state_dict(best[2])
    return scores


def _glove(path: Path, numbers: dict[str, int]) -> Floats:
    with path.open(encoding="utf-8") as lines:
        rows = (line.rstrip().split(" ") for line in lines)
        found = {numbers[row[0]]: row[1:] for row in rows if row[0] in numbers and row[1:]}
    if not found:
        raise ValueError(f"{path} holds no vector for any of these words")
    vectors = np.zeros((len(numbers), len(next(iter(found.values())))), np.float32)
    vectors[list(found)] = np.array(list(found.values()), np.float32)
    return vectors
