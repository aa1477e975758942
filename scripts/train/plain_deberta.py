"""DeBERTa's forward pass for one unpadded passage, written out for the export.

Traced, the library's own pass spends a fifth of its time on masks, batches and shapes.
"""

from typing import Any

import torch
from torch import Tensor


def logits(model: Any, tokens: Tensor) -> Tensor:
    """What `model(tokens).logits` gives for a batch of one, when positions are not bucketed."""
    embeddings, encoder = model.deberta.embeddings, model.deberta.encoder
    states = embeddings.LayerNorm(embeddings.word_embeddings(tokens[0]))
    positions = encoder.get_rel_embedding()
    order = torch.arange(tokens.shape[1])
    farthest = model.config.max_relative_positions
    distances = (order[:, None] - order + farthest).clamp(0, 2 * farthest - 1)
    distances = distances.expand(model.config.num_attention_heads, -1, -1)
    for layer in encoder.layer:
        asking = states
        if layer is encoder.layer[-1]:
            # The classifier reads only the first token.
            asking, distances = states[:1], distances[:, :1]
        heard = _attend(layer.attention.self, asking, states, positions, distances)
        states = layer.attention.output(heard, asking)
        states = layer.output(layer.intermediate(states), states)
    output: Tensor = model.classifier(model.pooler(states[None]))
    return output


def _attend(
    attention: Any, asking: Tensor, states: Tensor, positions: Tensor, distances: Tensor
) -> Tensor:
    heads, size = attention.num_attention_heads, attention.attention_head_size

    def by_head(rows: Tensor) -> Tensor:
        return rows.view(-1, heads, size).transpose(0, 1)

    queries = by_head(attention.query_proj(asking))
    keys = by_head(attention.key_proj(states)).transpose(1, 2)
    # Content to content, content to position, and position to content.
    scores = (
        queries @ keys
        + (queries @ by_head(attention.key_proj(positions)).transpose(1, 2)).gather(2, distances)
        + (by_head(attention.query_proj(positions)) @ keys).gather(1, distances)
    )
    heard: Tensor = (scores / (3 * size) ** 0.5).softmax(-1) @ by_head(attention.value_proj(states))
    return heard.transpose(0, 1).reshape(-1, heads * size)
