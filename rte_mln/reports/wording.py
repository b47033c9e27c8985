"""A verdict as plain text, for a failed test or another tool's report."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rte_mln.reports.segments import citation_notes, marked_pieces, place_of, verdict

if TYPE_CHECKING:
    from rte_mln.prediction import Claim, Prediction

_REASONS_SHOWN, _TELLING = 3, 0.05


def causes(claim: Claim) -> list[str]:
    """The user's own rules, the heaviest reasons against it, and any wrong citation."""
    against = [one.reason for one in claim.reasons if one.weight < -_TELLING and one.formula]
    shown = [] if claim.label == "entailment" else against[:_REASONS_SHOWN]
    return [*(effect.reason for effect in claim.effects), *shown, *citation_notes(claim)]


def facts_used(claim: Claim) -> list[str]:
    return [
        one.reason for one in claim.reasons if any(a.startswith("UserFact(") for a in one.evidence)
    ]


def in_words(prediction: Prediction) -> str:
    claims = prediction.claims
    if not claims:
        return "The answer makes no claim."
    lines = [f"{sum(claim.entails for claim in claims)} of {len(claims)} claims are supported."]
    for claim in claims:
        if claim.miscited or not claim.entails:
            pieces = (
                f"[[{words}]]" if is_faulty else words for words, is_faulty in marked_pieces(claim)
            )
            lines.append(
                f"{verdict(claim)[1].capitalize()}, {claim.probability:.2f}: {''.join(pieces)}"
            )
            if claim.reading.rstrip(".") not in claim.text:
                lines.append(f"    Read as: {claim.reading}")
            lines += [f"    {cause}" for cause in causes(claim)]
            lines += [f"    {place_of(one)}: {one.reading}" for one in claim.evidence]
    return "\n".join([*lines, *(f"warning: {warning}" for warning in prediction.warnings)])
