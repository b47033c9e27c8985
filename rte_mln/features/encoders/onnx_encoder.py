"""Run a pinned encoder on ONNX Runtime, with no PyTorch."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from rte_mln.features.encoders.protocol import (
    USUAL_LENGTH,
    Floats,
    Labels,
    Reading,
    least_neutral,
    windows,
)
from rte_mln.features.encoders.weights import PRODUCTS, place_table

NETWORK, EMBEDDINGS = "network.onnx", "embeddings.npy"
COPIED = ("config.json", "tokenizer.json")
_ONLY_ERRORS = 3


class Memory(NamedTuple):
    """A text as it was read alone: arrays by layer, head and token."""

    keys: Floats
    values: Floats


def _session(path: Path) -> Any:
    options = onnxruntime.SessionOptions()
    # Workers set this to 1. With 0, ONNX Runtime takes every core.
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdigit() else 0
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.log_severity_level = _ONLY_ERRORS
    # Inputs differ in length, so no plan of memory would be used twice.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


class OnnxEncoder:
    """It reads one input at a time, so a score does not depend on its batch."""

    def __init__(self, name: str, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self.labels = Labels.of(name, config["id2label"])
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True
        self.layers: int = config["num_hidden_layers"]
        self._embeddings = np.load(folder / EMBEDDINGS, mmap_mode="r")
        self._session = _session(folder / NETWORK)
        self._blanks = _blank_inputs(config)

    def run(
        self,
        tokens: Sequence[int],
        outputs: Sequence[str],
        places: NDArray[np.int32] | None = None,
        further: Mapping[str, Floats] | None = None,
    ) -> list[Floats]:
        """`further` holds any memory and adapters, by the names of the network's inputs."""
        if places is None:
            places = place_table(np.arange(len(tokens)), np.arange(len(tokens)))
        nearest, farthest = int(places.min()), int(places.max())
        inputs = {
            "embeddings": self._embeddings[list(tokens)].astype(np.float32),
            "places": places - nearest,
            "nearest": np.array([nearest]),
            "farthest": np.array([farthest + 1]),
            "kept": np.array([len(tokens) if f"states{self.layers}" in outputs else 1]),
        }
        return list(self._session.run(outputs, {**self._blanks, **(further or {}), **inputs}))

    def read(self, pairs: Sequence[tuple[str, str]], layers: Sequence[int] = ()) -> list[Reading]:
        return [self._read(text, claim, layers) for text, claim in pairs]

    def _read(self, text: str, claim: str, layers: Sequence[int]) -> Reading:
        whole = self.tokenizer.encode(text, claim)
        ids, sides, offsets = whole.ids, whole.sequence_ids, whole.offsets
        outputs, readings = ["logits", *(f"states{layer}" for layer in layers)], []
        for window in windows(sides, USUAL_LENGTH, claim):
            logits, *states = self.run([ids[n] for n in window], outputs)
            rows = [row for row, n in enumerate(window) if sides[n] == 1]
            readings.append(
                Reading(
                    *self.labels.odds(logits[0].tolist()),
                    tuple(of_layer[rows] for of_layer in states),
                    tuple(offsets[window[row]] for row in rows),
                )
            )
        return least_neutral(readings)

    def memorise(self, tokens: Sequence[int]) -> Memory:
        """Of a text between its two marks. The opening one is left out: each claim has its own."""
        names = [f"{part}{layer}" for part in Memory._fields for layer in range(self.layers)]
        arrays = np.stack(self.run(tokens, names))[:, :, 1:]
        return Memory(arrays[: self.layers], arrays[self.layers :])


def _blank_inputs(config: Mapping[str, Any]) -> dict[str, Floats]:
    """No memory, and adapters of rank 0."""
    width, wide = config["hidden_size"], config["intermediate_size"]
    heads = config["num_attention_heads"]
    sizes = [(width, 3 * width), (width, width), (width, wide), (wide, width)]
    shapes: dict[str, tuple[int, ...]] = {}
    for layer in range(config["num_hidden_layers"]):
        for part in Memory._fields:
            shapes[f"memory_{part}{layer}"] = heads, 0, width // heads
        for kind, (before, after) in zip(PRODUCTS, sizes, strict=True):
            shapes[f"down_{kind}{layer}"] = before, 0
            shapes[f"up_{kind}{layer}"] = 0, after
    return {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
