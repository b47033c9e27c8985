"""Where the boxes, lines and bars of a prediction's picture go. Lengths are in percent."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rte_mln.prediction import Claim, FrameAlignment, Phrase, RoleAlignment, Roles

_BARS = 10


class Line(NamedTuple):
    top: float
    bottom: float
    similarity: float


class Diagram(NamedTuple):
    """Two rows of boxes of equal width, in the order of their words."""

    text: Roles
    hypothesis: Roles
    lines: list[Line]
    linked_text: set[Phrase]
    linked_hypothesis: set[Phrase]


class Bar(NamedTuple):
    reason: str
    formula: str
    weight: float
    length: float


def diagrams(claim: Claim) -> Iterator[Diagram]:
    for frames, link in zip_longest(claim._frames, claim._alignment):
        text, hypothesis = (tuple(sorted(f, key=lambda role: role[1].start)) for f in frames)
        parts: list[FrameAlignment | RoleAlignment] = [link, *link.arguments] if link else []
        lines = [
            Line(_middle(text, one.text), _middle(hypothesis, one.hypothesis), one.similarity)
            for one in parts
        ]
        linked = ({getattr(one, side) for one in parts} for side in ("text", "hypothesis"))
        yield Diagram(text, hypothesis, lines, *linked)


def _middle(row: Roles, phrase: Phrase) -> float:
    return 100 * ([words for _, words in row].index(phrase) + 0.5) / len(row)


def bars(claim: Claim) -> list[Bar]:
    """The heaviest reasons, the rest as one, and the bias."""
    terms = [(one.reason, one.formula, one.weight) for one in claim.reasons]
    if len(terms) > _BARS + 1:
        terms[_BARS:] = [("All others together", "", sum(term[2] for term in terms[_BARS:]))]
    terms.append(("Bias", "", claim.bias))
    longest = max(abs(term[2]) for term in terms) or 1
    return [Bar(*term, 50 * abs(term[2]) / longest) for term in terms]
