"""The detector: small heads on the base encoder's states, which score each word and the claim.

`rte_mln.rebuild.head` has the same arithmetic in PyTorch, for training.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.special import expit, logsumexp

from mln_models import FOLDER
from rte_mln.features.encoders.backends import load_encoder, scorer_name
from rte_mln.features.encoders.checkpoints import DEFAULT_ENCODER
from rte_mln.features.encoders.overlap import overlap_features
from rte_mln.features.encoders.protocol import Floats, Reading
from rte_mln.resources import memo

SHIPPED_DETECTOR = FOLDER / "detector.npz"
LAYERS = (8, 10, 11, 12)
# How many tokens each of the two mixing steps sees at once.
WINDOW, STEPS = 5, 2
ODDS_SCALE = 4.0
Head: TypeAlias = Mapping[str, Floats]


class Detection(NamedTuple):
    # The encoder's own log-odds, each against neutral.
    entails: float
    contradicts: float
    # The log-odds that the claim is supported.
    odds: float
    # Each token's characters, and the probability that it is unsupported.
    tokens: Sequence[tuple[int, int, float]]


class Inputs(NamedTuple):
    """What a head sees of one claim."""

    states: Floats
    overlap: Floats
    summary: Floats
    odds: Floats

    @classmethod
    def of(cls, context: str, claim: str, reading: Reading) -> "Inputs":
        return cls(
            np.concatenate(reading.states, axis=1),
            overlap_features(context, claim, reading.offsets),
            reading.summaries[-1],
            np.array(reading[:2], np.float32) / np.float32(ODDS_SCALE),
        )


def run_head(head: Head, inputs: Inputs) -> tuple[float, Floats]:
    """The log-odds of a fault in the claim, and in each token."""

    def linear(name: str, rows: Floats) -> Floats:
        return np.asarray(rows @ head[f"{name}.weight"].T + head[f"{name}.bias"])

    states = (inputs.states - head["states_mean"]) / head["states_deviation"]
    summary = (inputs.summary - head["summary_mean"]) / head["summary_deviation"]
    whole = np.maximum(linear("summary", summary), 0)
    shared = linear("shared", np.concatenate([whole, inputs.odds]))
    hidden = np.maximum(linear("states", states) + linear("overlap", inputs.overlap) + shared, 0)
    for step in range(STEPS):
        padded = np.pad(hidden, [(WINDOW // 2, WINDOW // 2), (0, 0)])
        around = np.concatenate([padded[n : n + len(hidden)] for n in range(WINDOW)], axis=1)
        mixed = linear(f"near.{step}", around) + linear(f"far.{step}", hidden.max(axis=0))
        hidden = hidden + np.maximum(mixed, 0)
    tokens = linear("token", hidden)[:, 0]
    pooled = [[logsumexp(tokens), tokens.mean()], hidden.mean(axis=0), whole, inputs.odds]
    return float(linear("claim", np.concatenate(pooled))[0]), tokens


def detection_of(heads: Sequence[Head], context: str, claim: str, reading: Reading) -> Detection:
    """The heads' mean."""
    if not reading.offsets:
        return Detection(reading.entails, reading.contradicts, 0.0, [])
    inputs = Inputs.of(context, claim, reading)
    faults, tokens = zip(*(run_head(head, inputs) for head in heads), strict=True)
    doubts = expit(np.mean(tokens, axis=0)).tolist()
    scored = [(*span, doubt) for span, doubt in zip(reading.offsets, doubts, strict=True)]
    return Detection(reading.entails, reading.contradicts, -float(np.mean(faults)), scored)


@cache
def shipped_heads() -> list[Head]:
    """Each has learned from all but one fold of the data."""
    with np.load(SHIPPED_DETECTOR) as file:
        arrays = {name: file[name].astype(np.float32) for name in file}
    return [
        {name: array[n] for name, array in arrays.items()} for n in range(len(arrays["token.bias"]))
    ]


@cache
def detector_name() -> str:
    return hashlib.sha256(SHIPPED_DETECTOR.read_bytes()).hexdigest()[:8]


def detect(pairs: Sequence[tuple[str, str]], remember: bool) -> list[Detection]:
    """Of contexts and their claims."""
    producer = f"detector {detector_name()} on {scorer_name(DEFAULT_ENCODER)}"
    questions = {json.dumps(pair): pair for pair in pairs}
    known = memo.recall(producer, questions) if remember else {}
    new = {}
    for question in questions.keys() - known.keys():
        (reading,) = load_encoder(DEFAULT_ENCODER).read([questions[question]], LAYERS)
        new[question] = detection_of(shipped_heads(), *questions[question], reading)
    if remember and new:
        memo.store(producer, new)
    known |= new
    return [Detection(*known[json.dumps(pair)]) for pair in pairs]
