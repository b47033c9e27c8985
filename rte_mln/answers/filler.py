"""Tell a claim from filler and from a label, by a logistic regression on its words and tags."""

import zlib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from mln_models import FOLDER
from rte_mln.text.parser import parse_texts, word_vector
from rte_mln.text.passage import Token

SHIPPED_FILLER = FOLDER / "filler.npz"
KINDS = ("claim", "filler", "label")
SLOTS = 2**16
_SUBJECTS = ("nsubj", "nsubjpass", "expl", "csubj")
_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "NUM")


class Wording(NamedTuple):
    """The probability of each kind, and whether the words make a whole sentence."""

    claim: float
    filler: float
    label: float
    is_sentence: bool


def _is_sentence(tokens: Sequence[Token]) -> bool:
    roots = [token for token in tokens if token.is_root and token.pos in ("VERB", "AUX")]
    return any(root.child(*_SUBJECTS) or (root.tag == "VB" and root.index < 3) for root in roots)


def _features(tokens: Sequence[Token]) -> Iterator[str]:
    words = ["^", *("0" if token.pos == "NUM" else token.word.lower() for token in tokens), "$"]
    tags = ["^", *(token.tag for token in tokens), "$"]
    yield from (f"lemma {token.lemma}" for token in tokens)
    yield from (f"words {a} {b}" for a, b in pairwise(words))
    yield from (f"tags {a} {b}" for a, b in pairwise(tags))
    yield f"opening {words[:4]}"
    yield f"sentence {_is_sentence(tokens)}"
    for token in tokens:
        yield f"role {token.dep} {token.head.lemma if token.dep == 'neg' else token.tag}"
        yield f"entity {token.entity}"
        if token.dep in (*_SUBJECTS, "ROOT"):
            yield f"{token.dep} {token.lemma}"
    # Filler is seldom long, whatever its opening.
    content = sum(token.pos in _CONTENT for token in tokens)
    yield from (f"content {count}" for count in range(min(content, 12)))


def describe(tokens: Sequence[Token]) -> tuple[list[int], NDArray[np.float32]]:
    """The slots of its features, and the mean vectors of its words and of its nouns."""
    slots = sorted({zlib.crc32(feature.encode()) % SLOTS for feature in _features(tokens)})
    means = []
    for own in (tokens, [token for token in tokens if token.pos == "NOUN"]):
        total = sum((word_vector(token.lemma)[0] for token in own), word_vector("")[0])
        means.append(total / (np.linalg.norm(total) or 1))
    return slots, np.concatenate(means)


@cache
def _shipped() -> tuple[NDArray[np.float32], ...]:
    with np.load(SHIPPED_FILLER) as arrays:
        return tuple(arrays[name].astype(np.float32) for name in ("slots", "vectors", "bias"))


@lru_cache(4096)
def wordings(*texts: str) -> list[Wording]:
    by_slot, by_vector, bias = _shipped()
    found = []
    for tokens, _ in parse_texts(texts):
        slots, vector = describe(tokens)
        chances = softmax(by_slot[slots].sum(axis=0) + vector @ by_vector + bias)
        claim, filler, label = chances.tolist()
        found.append(Wording(claim, filler, label, _is_sentence(tokens)))
    return found
