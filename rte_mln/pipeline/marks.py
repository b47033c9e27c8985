"""Which words of a rejected claim to mark. This changes no verdict.

The detector's marks stand, beside those of any rule that names words and weighs heavily. A model
with no detector has a logistic regression on how the sources have each word and its neighbours.
"""

import json
import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from statistics import fmean

from scipy.special import expit

from mln_models import FOLDER
from rte_mln.features.evidence.aligned_pair import AlignedPair
from rte_mln.features.semantics.source_index import content_stems
from rte_mln.prediction import Reason
from rte_mln.text.passage import Token
from rte_mln.text.sentences import Span

SHIPPED_MARKS = FOLDER / "marks.json"
# The probability that gave the best word F1 on the dev sets, and a stricter one for when a rule
# has already found the fault.
_LIKELY, _VERY_LIKELY = 0.4, 0.7
_HEAVY, _DECISIVE = 1.0, 2.5
_NEAR = 3
_FEW_CLAIMS = 3
_ADJUNCTS = ("prep", "agent", "npadvmod", "advcl", "relcl", "acl", "appos")
_PREMODIFIERS = ("compound", "amod", "nummod", "nmod", "quantmod", "poss")


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(SHIPPED_MARKS.read_bytes()))


def _adjunct(word: Token, words: Sequence[Token]) -> list[Token]:
    """The words of the smallest phrase round this one that the claim could do without."""
    top = next((token for token in (word, *word.ancestors()) if token.dep in _ADJUNCTS), None)
    return [token for token in words if top and top.start <= token.index < top.end]


def _base_phrase(word: Token, words: Sequence[Token]) -> list[Token]:
    """The head that this word belongs to, and the words before it that modify it."""
    head = next(token for token in (word, *word.ancestors()) if token.dep not in _PREMODIFIERS)
    return [token for token in words if head.start <= token.index <= head.index]


def word_features(pair: AlignedPair) -> Iterator[tuple[Token, dict[str, float]]]:
    index, lexicon = pair.setting.sources.index, pair.knowledge.lexicon
    stemmed = {t: content_stems(t.word, lexicon) for t in pair.hypothesis.tokens if t.is_content}
    words = [token for token, stems in stemmed.items() if stems]
    given = set(content_stems(pair.text.text, lexicon))
    absent = {word: float(not index.has(word.word)) for word in words}
    new_names = {word for word in words if absent[word] and word.pos in ("PROPN", "NUM")}
    # Whether each word stands apart, in the sources, from the one before it.
    apart = [
        float(not index.has_together(stemmed[before][-1], stemmed[word][0], _NEAR))
        for before, word in pairwise(words)
    ]
    usual = fmean(apart or [0])
    apart = [usual, *apart, usual]
    for n, word in enumerate(words):
        clause = next((t for t in (word, *word.ancestors()) if t.wordnet_pos == "v"), word)
        around = words[max(n - _NEAR, 0) : n + _NEAR + 1]
        features = {
            "bias": 1.0,
            "absent": absent[word],
            "absent_with_relatives": absent[word] * (not index.has_relative(word.word)),
            "absent_name_or_number": float(word in new_names),
            "outside_evidence": float(stemmed[word][0] not in given),
            "apart_on_left": apart[n],
            "apart_on_right": apart[n + 1],
            "apart_around": fmean(apart[max(n - _NEAR, 0) : n + _NEAR + 2]),
            "apart_in_claim": usual,
            "absent_around": fmean(absent[other] for other in around),
            "absent_in_clause": fmean(
                absent[t] for t in words if t is word or clause.start <= t.index < clause.end
            ),
            "absent_in_claim": fmean(absent.values()),
            "absent_head": absent.get(word.head, 0.0),
            "number": float(word.pos == "NUM"),
            "name": float(word.pos == "PROPN"),
            "verb": float(word.pos == "VERB"),
            "position": (n + 1) / len(words),
            "length": math.log(len(words)),
            "other_claims": math.log(pair.setting.claims),
            "absent_to_the_end": fmean(absent[t] for t in words[n:]),
            "absent_below": fmean(
                absent[t] for t in words if t is word or word.start <= t.index < word.end
            ),
        }
        # A short summary errs in a word or two, and a long answer in whole phrases.
        is_short = pair.setting.claims <= _FEW_CLAIMS
        features |= {f"short_{name}": value * is_short for name, value in features.items()}
        features |= {
            "date": float(word.entity in ("DATE", "TIME")),
            "place": float(word.entity in ("GPE", "LOC", "FAC")),
            "absent_in_adjunct": fmean([absent[t] for t in _adjunct(word, words)] or [0]),
            "new_name_in_phrase": float(not new_names.isdisjoint(_base_phrase(word, words))),
            "new_name_in_claim": float(bool(new_names)),
        }
        yield word, features


def _is_rest_supported(pair: AlignedPair, marked: set[Token]) -> bool:
    rest = [set(pair.support.candidates(word)) for word in pair.support.words if word not in marked]
    return len(rest) > len(marked) / 2 and any(
        all(not words.isdisjoint(sentence) for words in rest) for sentence in pair.text.sentences
    )


def _is_the_detectors(atom: str) -> bool:
    return atom.startswith("DetectedFault(")


def _detected_spans(detected: Sequence[Reason], reasons: Sequence[Reason]) -> tuple[Span, ...]:
    """A decisive rule that leads the reasons knows the very words, and they alone are marked."""
    if reasons[0]._spans and reasons[0].weight <= -_DECISIVE and reasons[0] not in detected:
        return reasons[0]._spans
    heavy = (one for one in reasons if one.weight <= -_DECISIVE)
    return tuple(sorted({span for one in (reasons[0], *detected, *heavy) for span in one._spans}))


def faulty_spans(pair: AlignedPair, reasons: Sequence[Reason]) -> tuple[Span, ...]:
    """Offsets in the claim as it was read."""
    if detected := [one for one in reasons if any(map(_is_the_detectors, one.evidence))]:
        return _detected_spans(detected, reasons)
    weights, hypothesis = _weights(), pair.hypothesis
    chances = {
        word: expit(sum(weights[name] * value for name, value in features.items()))
        for word, features in word_features(pair)
    }
    heavy = [reason for reason in reasons if reason._spans and reason.weight <= -_HEAVY]
    marked = {word for one in heavy for span in one._spans for word in hypothesis.within(*span)}
    least = _VERY_LIKELY if any(reason.weight <= -_DECISIVE for reason in heavy) else _LIKELY
    if not (marked and _is_rest_supported(pair, marked)):
        marked.update(word for word, chance in chances.items() if chance >= least)
    if not marked:
        likeliest = max(chances.values(), default=0)
        marked = {word for word, chance in chances.items() if chance >= 0.7 * likeliest}
    # Small words between two marked ones are marked too, so that a phrase is one mark.
    content = sorted(marked | set(chances), key=lambda word: word.index)
    for before, after in pairwise(content):
        if before in marked and after in marked:
            marked.update(hypothesis.tokens[before.index : after.index])
    return hypothesis.runs(marked)
