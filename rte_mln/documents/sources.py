"""Several sources, read as one run of units."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rte_mln.documents.units import PASSAGE_LABEL, Unit, read_text
from rte_mln.errors import BadInputError
from rte_mln.pairs import Document
from rte_mln.text.mapped import Mapped

_LABELLED_LINE = re.compile(f"(?im)^{PASSAGE_LABEL.pattern.removeprefix('(?i)')}")


class Citable(NamedTuple):
    """What an answer can cite: a source, or a passage in one that has a label such as `[2]`."""

    # Its source's position, from 0.
    source: int
    # The number in its own label, if it has one.
    label: int | None
    start: int
    end: int


def citables(documents: Sequence[Document]) -> list[Citable]:
    found = []
    for source, (_, text, start) in enumerate(documents):
        labels = list(_LABELLED_LINE.finditer(text))
        # A "[1]" that opens a line far down is an entry in the source's own references.
        if not labels or (labels[0][2] and text[: labels[0].start()].strip().count("\n")):
            found.append(Citable(source, None, start, start + len(text)))
            continue
        edges = [0, *(label.start() for label in labels[1:]), len(text)]
        for label, first, end in zip(labels, edges, edges[1:], strict=False):
            found.append(Citable(source, int(label[1] or label[2]), start + first, start + end))
    return found


def read_sources(documents: Sequence[Document]) -> tuple[list[Unit], list[str]]:
    """The units, with offsets in the sources end to end, and warnings that name their source."""
    units, warnings = [], []
    for name, text, start in documents:
        try:
            own, problems = read_text(Mapped.verbatim(text, start))
        except BadInputError as error:
            raise BadInputError(error.problem, name) from error
        if not own:
            problems.append("this source has no words outside its markup.")
        units += own
        warnings += [f"{name}: {problem}" for problem in problems]
    return units, warnings
