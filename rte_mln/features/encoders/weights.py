"""The published weights of DeBERTa-v3, in the shapes that we compute with."""

import json
import math
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from rte_mln.features.encoders.protocol import Floats

# The four matrix products of a layer, and the published matrices that each joins.
PRODUCTS = {
    "attention": [f"attention.self.{part}_proj" for part in ("query", "key", "value")],
    "mixing": ["attention.output.dense"],
    "widening": ["intermediate.dense"],
    "narrowing": ["output.dense"],
}
# Distances up to half this have a bucket each. Longer ones share buckets, up to `_FARTHEST`.
_BUCKETS, _FARTHEST = 256, 511


def place_table(tokens: int) -> NDArray[np.int32]:
    """For each query and key, the row of `Weights.places` that stands for their distance."""
    lengths, half = np.arange(tokens), _BUCKETS // 2
    stretch = np.log(np.maximum(lengths, half) / half) / math.log(_FARTHEST / half)
    buckets = np.where(lengths <= half, lengths, np.ceil(stretch * (half - 1)) + half)
    signed = np.concatenate([-buckets[:0:-1], buckets])
    rows = np.clip(signed + _BUCKETS, 0, 2 * _BUCKETS - 1).astype(np.int32)
    return np.asarray(rows[lengths[:, None] - lengths + tokens - 1])


class Weights:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self.layers: int = config["num_hidden_layers"]
        self.heads: int = config["num_attention_heads"]
        self.width: int = config["hidden_size"]
        self.epsilon: float = config["layer_norm_eps"]
        self._file: Any = safe_open(folder / "model.safetensors", "numpy")

    def embeddings(self) -> NDArray[np.float16]:
        return np.asarray(self._file.get_tensor("deberta.embeddings.word_embeddings.weight"))

    def _tensor(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(name), np.float32)

    def pair(self, name: str) -> tuple[Floats, Floats]:
        return self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")

    def product(self, layer: int, kind: str) -> tuple[Floats, Floats]:
        """A matrix with a row for each input, and a bias."""
        parts = [self.pair(f"deberta.encoder.layer.{layer}.{name}") for name in PRODUCTS[kind]]
        matrices, biases = zip(*parts, strict=True)
        return np.ascontiguousarray(np.concatenate(matrices).T), np.concatenate(biases)

    @cached_property
    def _distances(self) -> Floats:
        table = self._tensor("deberta.encoder.rel_embeddings.weight")
        scale, shift = self.pair("deberta.encoder.LayerNorm")
        spread = np.sqrt(table.var(axis=1, keepdims=True) + self.epsilon)
        return np.asarray((table - table.mean(axis=1, keepdims=True)) / spread * scale + shift)

    def places(self, layer: int) -> tuple[Floats, Floats]:
        """For each head, the query and the key of each distance. They depend on no input."""
        matrix, bias = self.product(layer, "attention")
        both = self._distances @ matrix[:, : 2 * self.width] + bias[: 2 * self.width]
        queries, keys = both.reshape(len(both), 2, self.heads, -1).transpose(1, 2, 0, 3)
        return queries, keys
