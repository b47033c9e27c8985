"""An encoder's scores for pairs of texts, which may be kept on disk."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.special import softmax

from rte_mln.features.encoders.backends import load_encoder, scorer_name
from rte_mln.resources import memo


def encoder_odds(
    name: str, pairs: Sequence[tuple[str, str]], *, remember: bool
) -> list[tuple[float, float]]:
    """Those of entailment and contradiction. A folder's are not kept, as training may change it."""
    remember = remember and not Path(name).exists()
    questions = {json.dumps(pair): pair for pair in pairs}
    odds = memo.recall(scorer_name(name), questions) if remember else {}
    if new := [question for question in questions if question not in odds]:
        readings = load_encoder(name).read([questions[question] for question in new])
        scores = [(reading.entails, reading.contradicts) for reading in readings]
        odds |= (answers := dict(zip(new, scores, strict=True)))
        if remember:
            memo.store(scorer_name(name), answers)
    return [tuple(odds[json.dumps(pair)]) for pair in pairs]


def encoder_chances(
    name: str, pairs: Sequence[tuple[str, str]], *, remember: bool = False
) -> list[tuple[float, float]]:
    """The probabilities of entailment and of contradiction."""
    logits = np.array([[*odds, 0] for odds in encoder_odds(name, pairs, remember=remember)])
    labels = load_encoder(name).labels
    if labels.contradiction == labels.neutral:
        logits[:, 1] = -np.inf
    return [(entails, contradicts) for entails, contradicts, _ in softmax(logits, axis=1).tolist()]
