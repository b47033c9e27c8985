"""Evidence on a claim's place in its answer."""

import math

from rte_mln.features.evidence import coverage, figures, proofs, structure, whole_source
from rte_mln.features.evidence.aligned_pair import AlignedPair
from rte_mln.features.evidence.registry import Atoms, evidence
from rte_mln.features.semantics.factuality import REPORTED

_SHORT_CLAIM, _LONG_CLAIM = 4, 12


def _has_a_sure_fault(pair: AlignedPair) -> bool:
    kinds = (coverage.word_kind(pair, word) for word in whole_source.absent_words(pair))
    return "name" in kinds or any(figures.absent_figures(pair)) or any(proofs.refuted(pair))


def _has_a_likely_fault(pair: AlignedPair) -> bool:
    finders = (
        structure.negated,
        structure.antonyms,
        structure.swapped_roles,
        coverage.replaced,
        figures.conflicting_figures,
        proofs.unlicensed,
    )
    is_hedged = any(hedge != REPORTED for _, _, hedge in structure.hedged(pair))
    return is_hedged or any(any(find(pair)) for find in finders)


@evidence("Unsuspected", "pid", real=True)
def unsuspected(pair: AlignedPair) -> Atoms:
    """0 if the claim is refuted, or has a name or figure that no source has. `LongSource` if it
    has another fault, since those are often false alarms in a document. Otherwise 1."""
    if _has_a_sure_fault(pair):
        return [(pair.pid, 0)]
    return [(pair.pid, pair.setting.sources.index.longness if _has_a_likely_fault(pair) else 1)]


@evidence("OtherClaims", "pid", real=True)
def other_claims(pair: AlignedPair) -> Atoms:
    """The natural logarithm of the number of claims in the answer."""
    yield pair.pid, math.log(pair.setting.claims)


@evidence("FirstClaim", "pid")
def first_claim(pair: AlignedPair) -> Atoms:
    """The claim is its answer's first."""
    return [] if pair.setting.previous else [(pair.pid,)]


@evidence("NextClaim", "pid", "pid")
def next_claim(pair: AlignedPair) -> Atoms:
    """In their answer, the first of these claims comes just before the second."""
    return [(pair.setting.previous, pair.pid)] if pair.setting.previous else []


MISCITED = "Miscited"


@evidence(MISCITED, "wid", "pid")
def miscited(pair: AlignedPair) -> Atoms:
    """This citation names no source, or the claim is supported and what it cites does not support
    it. It follows from a first verdict, so training sees none."""
    return []


def _longness(pair: AlignedPair) -> float:
    count = sum(token.is_content for token in pair.hypothesis.tokens)
    return min(max((count - _SHORT_CLAIM) / (_LONG_CLAIM - _SHORT_CLAIM), 0), 1)


@evidence("LongClaim", "pid", real=True)
def long_claim(pair: AlignedPair) -> Atoms:
    """0 for a claim of up to 4 content words, rising to 1 for 12 or more."""
    yield pair.pid, _longness(pair)


@evidence("ShortClaim", "pid", real=True)
def short_claim(pair: AlignedPair) -> Atoms:
    """1 less `LongClaim`. A short claim has little room to reword, so each of its words counts."""
    yield pair.pid, 1 - _longness(pair)
