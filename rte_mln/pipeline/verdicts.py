"""From the decisions on an answer's claims to its prediction."""

import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from rte_mln import prediction
from rte_mln.answers.claims import Claim
from rte_mln.features.evidence.aligned_pair import AlignedPair
from rte_mln.features.evidence.extraction import Findings
from rte_mln.pairs import CONTRADICTION, ENTAILMENT, Pair, documents_of
from rte_mln.pipeline.marks import faulty_spans
from rte_mln.pipeline.quoting import quote_evidence, quote_frames
from rte_mln.pipeline.retrieval import Excerpt
from rte_mln.prediction import (
    NO_CLAIM,
    REJECTED,
    SUPPORTED,
    Citation,
    Decision,
    Effect,
    Phrase,
    Prediction,
    Reason,
    Skipped,
)
from rte_mln.text.sentences import Span

_EVEN_ODDS = 0.5
# A reason against a claim is worth leading with from this weight, and a proof's from that.
_TELLING, _DECISIVE = 0.05, 0.5
_EXACT_FAULTS = ("RefutedBy(", "ConflictingFigure(", "WrongCell(")


class Checked(NamedTuple):
    """A claim, and what each stage before the decision made of it."""

    claim: Claim
    excerpt: Excerpt
    aligned: AlignedPair
    findings: Findings
    citations: tuple[Citation, ...] = ()


def prediction_of(
    pair: Pair,
    decided: Sequence[tuple[Checked, Decision]],
    skipped: Sequence[Span],
    warnings: Sequence[str],
    model: str,
    threshold: float,
    labels: Sequence[str],
) -> Prediction:
    claims = tuple(_claim(pair, checked, decision, threshold) for checked, decision in decided)
    whole = _whole([decision for _, decision in decided], claims, labels)
    label = whole.label(threshold) if claims else labels[1]
    spans = sorted({span for checked, _ in decided for span in checked.excerpt.spans})
    alignment = tuple(link for claim in claims for link in claim._alignment)
    return Prediction(
        id=pair.id,
        entails=label == ENTAILMENT,
        probability=whole.probabilities[ENTAILMENT],
        label=label,
        probabilities=whole.probabilities,
        aligned=bool(alignment),
        bias=whole.bias,
        reasons=whole.reasons,
        effects=whole.effects,
        sentences=tuple(Phrase(pair.text[start:end], start, end) for start, end in spans),
        alignment=alignment,
        model=model,
        claims=claims,
        skipped=tuple(Skipped(pair.hypothesis[start:end], start, end) for start, end in skipped),
        _pair=pair,
        outcome=(SUPPORTED if label == ENTAILMENT else REJECTED) if claims else NO_CLAIM,
        faithfulness=fmean(claim.entails for claim in claims) if claims else None,
        warnings=tuple(warnings),
    )


def _claim(pair: Pair, checked: Checked, decision: Decision, threshold: float) -> prediction.Claim:
    (start, end), reading = checked.claim[:2]
    label, reasons, marks = decision.label(threshold), decision.reasons, list[Span]()
    if label != ENTAILMENT:
        reasons = tuple(sorted(reasons, key=_precedence))
        places = (reading.span(*span) for span in faulty_spans(checked.aligned, reasons))
        # A lead-in lies outside the claim, and is shared with others.
        clipped = ((max(at[0], start), min(at[1], end)) for at in places if at)
        marks = _merged(span for span in clipped if span[0] < span[1]) or [(start, end)]
    return prediction.Claim(
        pair.hypothesis[start:end],
        start,
        end,
        reading.text,
        label,
        decision.probabilities[ENTAILMENT],
        decision.probabilities,
        tuple(marks),
        quote_evidence(checked.excerpt, documents_of(pair)),
        reasons,
        decision.bias,
        decision.effects,
        *quote_frames(checked.aligned, pair, checked.excerpt.narrow, reading),
        doubtful=label == ENTAILMENT and decision.probabilities[ENTAILMENT] < _EVEN_ODDS,
        citations=checked.citations,
        miscited=any(wrong_citations(checked.citations, label == ENTAILMENT)),
    )


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, last = merged.pop()
            end = max(end, last)
        merged.append((start, end))
    return merged


def wrong_citations(citations: Sequence[Citation], is_supported: bool) -> list[Citation]:
    return [one for one in citations if one.source is None or (is_supported and not one.supported)]


def _precedence(reason: Reason) -> int:
    """An exact conflict comes first, and then whatever else names the words at fault."""
    if not reason._spans or reason.weight > -_TELLING:
        return 2
    is_exact = any(atom.startswith(_EXACT_FAULTS) for atom in reason.evidence)
    return 0 if is_exact and reason.weight < -_DECISIVE else 1


def _log(probability: float) -> float:
    return math.log(max(probability, sys.float_info.min))


def _whole(
    decisions: list[Decision], claims: Sequence[prediction.Claim], labels: Sequence[str]
) -> Decision:
    """An answer is as likely as its weakest claim, so it passes exactly when they all do."""
    if not decisions:
        nothing = Effect("The answer makes no claim", "", True, 0.0)
        return Decision({name: float(name == labels[1]) for name in labels}, 0.0, (), (nothing,))
    if len(decisions) == 1:
        return decisions[0]
    number, weakest = min(enumerate(claims, 1), key=lambda entry: entry[1].probability)
    entailed, share = weakest.probability, _contradicted_share(claims)
    others = [(1 - entailed) * (1 - share), (1 - entailed) * share]
    probabilities = dict(zip(labels, [entailed, *others], strict=False))
    reasons = tuple(replace(one, reason=f"Claim {number}: {one.reason}") for one in weakest.reasons)
    bias = _log(entailed) - _log(max(others)) - sum(reason.weight for reason in reasons)
    return Decision(probabilities, bias, reasons, _effects(claims))


def _contradicted_share(claims: Sequence[prediction.Claim]) -> float:
    """An answer is as contradicted as the most contradicted of its failing claims."""
    failing = [claim for claim in claims if claim.probability < _EVEN_ODDS]
    weakest = min(claims, key=lambda claim: claim.probability)
    return max(
        min(claim.probabilities.get(CONTRADICTION, 0) / max(1 - claim.probability, 1e-300), 1)
        for claim in failing or [weakest]
    )


def _effects(claims: Sequence[prediction.Claim]) -> tuple[Effect, ...]:
    by_claim = [{effect.formula: effect for effect in claim.effects} for claim in claims]
    effects = []
    for formula in dict.fromkeys(formula for own in by_claim for formula in own):
        acting = [own[formula] for own in by_claim if formula in own]
        without = min(
            own[formula].probability_without if formula in own else claim.probability
            for claim, own in zip(claims, by_claim, strict=True)
        )
        reason = "; ".join(dict.fromkeys(effect.reason for effect in acting))
        effects.append(Effect(reason, formula, acting[0].hard, without))
    return tuple(effects)
