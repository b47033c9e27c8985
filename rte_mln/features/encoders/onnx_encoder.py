"""Run a pinned encoder on ONNX Runtime, with no PyTorch."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from rte_mln.features.encoders.protocol import (
    USUAL_LENGTH,
    Floats,
    Labels,
    Reading,
    least_neutral,
    windows,
)
from rte_mln.features.encoders.weights import place_table

NETWORK, EMBEDDINGS = "network.onnx", "embeddings.npy"
COPIED = ("config.json", "tokenizer.json")
_ONLY_ERRORS = 3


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

    def run(
        self, tokens: Sequence[int], outputs: Sequence[str], kept: Sequence[int]
    ) -> list[Floats]:
        """`kept` are the rows that the last layer computes. The label needs the first."""
        places = place_table(len(tokens))
        nearest, farthest = int(places.min()), int(places.max())
        inputs = {
            "embeddings": self._embeddings[list(tokens)].astype(np.float32),
            "places": places - nearest,
            "nearest": np.array([nearest]),
            "farthest": np.array([farthest + 1]),
            "kept": np.array(kept),
        }
        return list(self._session.run(outputs, inputs))

    def read(self, pairs: Sequence[tuple[str, str]], layers: Sequence[int] = ()) -> list[Reading]:
        return [self._read(text, claim, layers) for text, claim in pairs]

    def _read(self, text: str, claim: str, layers: Sequence[int]) -> Reading:
        whole = self.tokenizer.encode(text, claim)
        ids, sides, offsets = whole.ids, whole.sequence_ids, whole.offsets
        outputs, readings = ["logits", *(f"states{layer}" for layer in layers)], []
        for window in windows(sides, USUAL_LENGTH, claim):
            rows = [row for row, n in enumerate(window) if sides[n] == 1]
            kept = [0, *rows] if self.layers in layers else [0]
            logits, *states = self.run([ids[n] for n in window], outputs, kept)
            own = [
                of_layer if layer == self.layers else of_layer[[0, *rows]]
                for layer, of_layer in zip(layers, states, strict=True)
            ]
            readings.append(
                Reading(
                    *self.labels.odds(logits[0].tolist()),
                    tuple(of_layer[1:] for of_layer in own),
                    tuple(offsets[window[row]] for row in rows),
                    tuple(of_layer[0] for of_layer in own),
                )
            )
        return least_neutral(readings)
