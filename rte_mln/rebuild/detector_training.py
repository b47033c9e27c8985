"""Train a head for each fold of the data. Together they are the detector.

Each also scores the fold that it did not see, and the rules learn from those scores.
"""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from rte_mln.errors import progress
from rte_mln.features.encoders.detector import Detection, Head, Inputs, detection_of
from rte_mln.rebuild.detector_data import Example
from rte_mln.rebuild.states import stored_readings

FOLDS = 5


def fold_of(group: str) -> int:
    return zlib.crc32(f"fold {group}".encode()) % FOLDS


def lessons_of(examples: Sequence[Example]) -> list[Any]:
    from rte_mln.rebuild.head import Lesson

    lessons = []
    for example in progress(examples, "Loading states", unit=" claims"):
        (reading,) = stored_readings([example.sides])
        faults = None
        if example.marks is not None:
            marked = np.zeros(len(example.claim) + 1, bool)
            for start, end in example.marks:
                marked[start:end] = not example.claim[start:end].isspace()
            faults = np.array(
                [marked[start:end].any() for start, end in reading.offsets], np.float32
            )
        inputs = Inputs.of(example.context, example.claim, reading)
        lessons.append(Lesson(inputs, bool(example.is_faulty), faults))
    return lessons


def train_heads(examples: Sequence[Example]) -> dict[str, Any]:
    """The arrays of the shipped file. Each head starts afresh, so it knows nothing of its fold."""
    from rte_mln.rebuild.head import Settings, train_head

    known = list({one.sides: one for one in examples if one.is_faulty is not None}.values())
    lessons, heads = lessons_of(known), []
    for fold in progress(range(FOLDS), "Training", unit=" heads"):
        own = [
            lesson for lesson, one in zip(lessons, known, strict=True) if fold_of(one.group) != fold
        ]
        heads.append(train_head(own, Settings(), fold).arrays())
    return {name: np.array([head[name] for head in heads], np.float16) for name in heads[0]}


class StoredDetector:
    """The detector on stored states. A claim that it learned from gets the head that did not."""

    def __init__(self, heads: Sequence[Head], learned: Sequence[Example] = ()) -> None:
        self._heads = heads
        self._folds = {example.sides: fold_of(example.group) for example in learned}

    def __call__(self, pairs: Sequence[tuple[str, str]], _: bool = False) -> list[Detection]:
        return [
            detection_of(
                [self._heads[self._folds[pair]]] if pair in self._folds else self._heads,
                *pair,
                reading,
            )
            for pair, reading in zip(pairs, stored_readings(pairs), strict=True)
        ]
