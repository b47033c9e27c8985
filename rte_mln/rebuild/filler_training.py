"""Learn to tell claims from filler and labels."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from rte_mln.answers.citations import CitationReader
from rte_mln.answers.filler import KINDS, SLOTS, describe
from rte_mln.documents.units import read_text
from rte_mln.rebuild.labelled import read_rows
from rte_mln.text.mapped import Mapped
from rte_mln.text.parser import parse_texts

# Chosen by cross-validation, by group, on the dev twins.
_STRENGTH, _VECTOR_SCALE = 1.0, 3.0


class Sentence(NamedTuple):
    text: str
    kind: str
    group: str


def written_sentences(path: Path) -> Iterator[Sentence]:
    for number, line in enumerate(path.read_text("utf-8").splitlines()):
        kind, text = line.split("\t")
        yield Sentence(text, kind, f"line {number // 20}")


def twin_sentences(path: Path) -> Iterator[Sentence]:
    """Those of the faithful answers, and each that holds a planted error."""
    citations = CitationReader()
    for row in read_rows(path):
        if row.is_mended or row.has_edited_sources:
            continue
        for unit in read_text(Mapped.verbatim(row.answer), is_source=False).units:
            start, end = unit.span
            is_filler = any(a <= start and end <= b for a, b in row.filler)
            is_faulty = any(a < end and start < b for a, b in row.unsupported)
            text = citations.take_from(unit.own)[0].text
            if text and unit.kind != "field" and (is_faulty or not row.unsupported):
                is_label = unit.kind == "heading"
                kind = ("label" if is_label else "filler") if is_filler else "claim"
                yield Sentence(text, kind, row.group)


def feature_matrix(texts: Sequence[str]) -> Any:
    described = [describe(tokens) for tokens, _ in parse_texts(texts)]
    slots = sparse.lil_array((len(texts), SLOTS), dtype=np.float32)
    for row, (own, _) in enumerate(described):
        slots[row, own] = 1
    vectors = _VECTOR_SCALE * np.array([vector for _, vector in described])
    return sparse.hstack([slots, vectors], format="csr")


def fit_filler(matrix: Any, kinds: Sequence[str]) -> dict[str, Any]:
    """The arrays of the shipped file."""
    fitted = LogisticRegression(C=_STRENGTH, max_iter=300).fit(
        matrix, list(map(KINDS.index, kinds))
    )
    weights = fitted.coef_.T.astype(np.float16)
    return {
        "slots": weights[:SLOTS],
        "vectors": _VECTOR_SCALE * weights[SLOTS:],
        "bias": fitted.intercept_,
    }


def with_both_endings(sentences: Sequence[Sentence]) -> list[Sentence]:
    """A clause is judged without its full stop, so that mark must tell nothing."""
    return [
        one._replace(text=one.text.rstrip(".:!")) if number % 3 == 0 else one
        for number, one in enumerate(dict.fromkeys(sentences))
    ]
