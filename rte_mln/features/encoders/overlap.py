"""How each token of a claim stands in its context, to the letter. The encoder sees this dimly."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mln_models import word_list
from rte_mln.features.encoders.protocol import Floats

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_SENTENCE_END = re.compile(r"[.!?] ")
_STEM_LETTERS = 5
_FAR = 200
WIDTH = 14


def _stem(word: str) -> str:
    return word.replace(",", "") if word[0].isdigit() else word.lower().rstrip("s")[:_STEM_LETTERS]


def _nearness(places: Sequence[int], others: Sequence[int]) -> float:
    """From 0 where either is missing, to 1 for neighbours."""
    gap = min((abs(one - other) for one in places for other in others), default=_FAR)
    return 1 - math.log(min(max(gap, 1), _FAR)) / math.log(_FAR)


def overlap_features(context: str, claim: str, offsets: Sequence[tuple[int, int]]) -> Floats:
    """A row for each token, which has the features of its word."""
    ends = [end.end() for end in _SENTENCE_END.finditer(context)]
    places, sentences = defaultdict(list), defaultdict(set)
    given = list(_WORD.finditer(context))
    for number, word in enumerate(given):
        places[_stem(word[0])].append(number)
        sentences[_stem(word[0])].add(bisect_right(ends, word.start()))
    spelled = {word[0].lower() for word in given}
    words = list(_WORD.finditer(claim))
    stems = [_stem(word[0]) for word in words]
    content = [n for n, word in enumerate(words) if word[0].lower() not in word_list("stop_words")]
    found = [n for n in content if places[stems[n]]]
    votes = np.bincount([0, *(1 + at for n in found for at in sentences[stems[n]])])
    best = int(votes[1:].argmax()) if len(votes) > 1 else -1
    by_character = np.zeros((len(claim) + 1, WIDTH), np.float32)
    for n, word in enumerate(words):
        own, others = places[stems[n]], [other for other in found if other != n]
        before = next((places[stems[other]] for other in reversed(others) if other < n), [])
        after = next((places[stems[other]] for other in others if other > n), [])
        together = [not sentences[stems[n]].isdisjoint(sentences[stems[other]]) for other in others]
        is_absent = not own
        by_character[slice(*word.span())] = [
            1,
            word[0].lower() in spelled,
            is_absent,
            is_absent and word[0][0].isdigit(),
            is_absent and n > 0 and word[0][0].isupper(),
            is_absent and n in content,
            _nearness(own, before),
            _nearness(own, after),
            n > 0 and any(at - 1 in places[stems[n - 1]] for at in own),
            best in sentences[stems[n]],
            sum(together) / max(len(together), 1),
            1 / len(own) if own else 0,
            len(found) / max(len(content), 1),
            math.log(1 + len(given)) / math.log(_FAR),
        ]
    return by_character[[max(end - 1, 0) for _, end in offsets]]
