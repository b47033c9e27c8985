"""Cut an answer and its sources at the edges of claims, marks and evidence, for display."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from rte_mln.pairs import CONTRADICTION, ENTAILMENT, documents_of

if TYPE_CHECKING:
    from rte_mln.prediction import Claim, Prediction, Quotation

# A sign and a word for each verdict, so that none rests on colour alone.
_VERDICTS = {ENTAILMENT: ("✓", "supported"), CONTRADICTION: ("✗", "contradicted")}


class Stretch(NamedTuple):
    # Pieces of the answer, each with whether it is at fault.
    pieces: list[tuple[str, bool]]
    # The claim's position, from 0, if this is one.
    claim: int | None = None
    is_skipped: bool = False


def verdict(result: Claim | Prediction) -> tuple[str, str]:
    if getattr(result, "doubtful", False):
        return "~", "doubtful"
    return _VERDICTS.get(result.label, ("?", "unsupported"))


def place_of(quotation: Quotation) -> str:
    return quotation.source_name + (f", page {quotation.page}" if quotation.page else "")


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


def marked_pieces(claim: Claim, start: int = 0) -> list[tuple[str, bool]]:
    """The claim's text from the answer's offset `start` on."""
    start = max(start, claim.start)
    edges = sorted(
        {start, claim.end, *(at for span in claim.unsupported for at in span if at > start)}
    )
    return [
        (
            claim.text[a - claim.start : b - claim.start],
            any(x <= a < y for x, y in claim.unsupported),
        )
        for a, b in pairwise(edges)
    ]


def answer_stretches(prediction: Prediction) -> Iterator[Stretch]:
    """The whole answer, once. The cells of a table's row share the row."""
    answer, done = prediction._pair.hypothesis, 0
    spans: list[tuple[int, int, int | None]] = [(s.start, s.end, None) for s in prediction.skipped]
    spans += [(claim.start, claim.end, n) for n, claim in enumerate(prediction.claims)]
    chances = {n: claim.probability for n, claim in enumerate(prediction.claims)}
    for start, end, number in sorted(spans, key=lambda one: (one[0], chances.get(one[2] or 0, 0))):
        if start > done:
            yield Stretch([(answer[done:start], False)])
        if number is None:
            yield Stretch([(answer[max(start, done) : end], False)], is_skipped=True)
        else:
            yield Stretch(marked_pieces(prediction.claims[number], done), number)
        done = max(done, end)
    yield Stretch([(answer[done:], False)])


def source_stretches(prediction: Prediction) -> Iterator[tuple[str, list[tuple[str, list[int]]]]]:
    """Each source's name, and its pieces with the claims that each is evidence for."""
    for source, (name, text, _) in enumerate(documents_of(prediction._pair)):
        users: dict[tuple[int, int], list[int]] = defaultdict(list)
        for number, claim in enumerate(prediction.claims):
            for quotation in claim.evidence:
                if quotation.source == source:
                    users[quotation.start, quotation.end].append(number)
        edges = sorted({0, len(text), *(at for span in users for at in span)})
        yield (
            name,
            [
                (
                    text[a:b],
                    [n for (start, end), ns in users.items() if start <= a < end for n in ns],
                )
                for a, b in pairwise(edges)
            ],
        )
