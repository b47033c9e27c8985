"""The parts of a verdict that every report words alike."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from rte_mln.pairs import CONTRADICTION, ENTAILMENT

if TYPE_CHECKING:
    from rte_mln.prediction import Claim, Prediction, Quotation

# A sign and a word for each verdict, so that none rests on colour alone.
_VERDICTS = {ENTAILMENT: ("✓", "supported"), CONTRADICTION: ("✗", "contradicted")}


def verdict(result: Claim | Prediction) -> tuple[str, str]:
    if getattr(result, "doubtful", False):
        return "~", "doubtful"
    return _VERDICTS.get(result.label, ("?", "unsupported"))


def place_of(quotation: Quotation) -> str:
    return quotation.source_name + (
        f", page {page}" if (page := getattr(quotation, "page", None)) else ""
    )


def citation_notes(claim: Claim) -> list[str]:
    """What is wrong with its citations. Sources count from 1 here, as readers count them."""
    notes = []
    for one in claim.citations if claim.miscited else ():
        instead = " or ".join(f"source {source + 1}" for source in one.supported_by)
        remedy = f" It is supported by {instead}." if instead else ""
        if one.source is None:
            notes.append(f"Wrong citation: there is no such source.{remedy}")
        elif not one.supported:
            notes.append(f"Wrong citation: what it cites does not support it.{remedy}")
    return list(dict.fromkeys(notes))


def marked_pieces(claim: Claim) -> list[tuple[str, bool]]:
    """The claim's text, in pieces that are at fault or not."""
    edges = sorted({claim.start, claim.end, *(edge for span in claim.unsupported for edge in span)})
    return [
        (
            claim.text[a - claim.start : b - claim.start],
            any(x <= a < y for x, y in claim.unsupported),
        )
        for a, b in pairwise(edges)
    ]
