"""Read ANT, Levy/Holt and files in the Sports format. None has a header."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from rte_common.errors import BadInputError, Source
from rte_common.io.files import read_lines
from rte_common.io.rows import OnError, split_rows, stop
from rte_common.io.tables import MAX_LINES_ABOVE_HEADER, parse_number

ENTAILS, PARAPHRASE = "directional_entailment", "paraphrase"
ANTONYM, REVERSED, UNRELATED = "antonym", "directional_non-entailment", "non-entailment"
LABELS = {
    "ant": {kind: kind for kind in (ENTAILS, PARAPHRASE, ANTONYM, REVERSED)},
    "levy-holt": {"true": PARAPHRASE, "false": UNRELATED},
    "sports": {"1": ENTAILS, "0": ANTONYM, "-1": REVERSED, "-2": PARAPHRASE},
}
SUBSETS = {"base": (ENTAILS, ANTONYM), "directional": (ENTAILS, REVERSED)}
_RECALL_CAPS = {"sports": 0.75, "ant": 0.3, "levy-holt": 0.45}
_WORD = re.compile(r"\w+")


class Triple(NamedTuple):
    arg1: str
    predicate: str
    arg2: str

    @property
    def sentence(self) -> str:
        words = " ".join(self)
        return f"{words[:1].upper()}{words[1:]}."


class Example(NamedTuple):
    premise: Triple
    hypothesis: Triple
    kind: str

    @property
    def entails(self) -> bool:
        return self.kind in (ENTAILS, PARAPHRASE)

    @property
    def predicates(self) -> tuple[str, str, bool]:
        """The premise's, the hypothesis's, and whether the arguments are swapped."""
        return self.premise.predicate, self.hypothesis.predicate, self.swapped

    @property
    def swapped(self) -> bool:
        """Whether the hypothesis has the premise's arguments in the other order."""
        a, b, c, d = (
            set(_WORD.findall(argument.lower())) - {"the", "a", "an"}
            for triple in (self.premise, self.hypothesis)
            for argument in (triple.arg1, triple.arg2)
        )
        return _likeness(a, d) + _likeness(b, c) > _likeness(a, c) + _likeness(b, d)


def _likeness(one: set[str], other: set[str]) -> float:
    one, other = ({word.rstrip("s") for word in words} for words in (one, other))
    return len(one & other) / max(len(one | other), 1)


@dataclass(frozen=True)
class Benchmark:
    format: str
    examples: list[Example]

    def subsets(self) -> dict[str, list[int]]:
        """The positions of each subset's examples, where it has both classes."""
        subsets = {
            name: [n for n, example in enumerate(self.examples) if example.kind in kinds]
            for name, kinds in SUBSETS.items()
        }
        subsets["all"] = list(range(len(self.examples)))
        return {
            name: positions
            for name, positions in subsets.items()
            if len({self.examples[n].entails for n in positions}) == 2
        }

    def recall_cap(self, subset: str) -> float:
        is_special = (self.format, subset) == ("levy-holt", "directional")
        return 0.5 if is_special else _RECALL_CAPS[self.format]


def _rows(path: Source, encoding: str, on_error: OnError = stop) -> Iterator[tuple[int, list[str]]]:
    """Tabs part the fields or, from some spreadsheets, semicolons. Triples hold commas."""
    lines = read_lines(path, encoding)
    first = list(islice(lines, MAX_LINES_ABOVE_HEADER))
    separator = "\t" if any("\t" in line for line in first) else ";"
    for number, cells in split_rows(enumerate(chain(first, lines), 1), separator, path, on_error):
        while not cells[-1]:
            cells.pop()
        with suppress(ValueError):
            cells[-1] = f"{parse_number(cells[-1]):g}"
        yield number, cells


def detect_format(path: Source, encoding: str = "utf-8") -> str | None:
    """A format only where the file leaves no doubt, as a wrong guess would swap the sides."""
    labels = set()
    # Broken quoting says nothing of the format, and the reader that follows will report it.
    rows = _rows(path, encoding, on_error=lambda _: None)
    for _, cells in dropwhile(lambda row: len(row[1]) == 1, rows):
        label = cells[-1].lower()
        if len(cells) != 3:
            break
        if label in ("-1", "-2"):
            return "sports"
        if label not in LABELS["sports"] and min(cell.count(",") for cell in cells[:2]) >= 2:
            labels.add(label)
        elif label not in LABELS["sports"]:
            break
    return next((name for name in ("ant", "levy-holt") if labels & set(LABELS[name])), None)


def read_benchmark(path: Source, format: str | None = None, encoding: str = "utf-8") -> Benchmark:
    format = format or detect_format(path, encoding)
    if format is None or format not in LABELS:
        raise BadInputError(
            "cannot tell this benchmark's format. It has three tab-separated fields and no header; "
            f"pass `format=` with one of {', '.join(LABELS)}.",
            path,
        )
    examples = []
    for number, cells in dropwhile(lambda row: len(row[1]) == 1, _rows(path, encoding)):
        try:
            examples.append(_example(cells, format))
        except ValueError as error:
            raise BadInputError(str(error), path, number) from error
    return Benchmark(format, _mark_directional(examples) if format == "levy-holt" else examples)


def _example(cells: list[str], format: str) -> Example:
    if len(cells) != 3 or not all(cells):
        raise ValueError(
            f"a row has three tab-separated fields, and this has {sum(map(bool, cells))}."
        )
    if (kind := LABELS[format].get(cells[2].lower())) is None:
        raise ValueError(f"unknown label {cells[2]!r}. Use one of {', '.join(LABELS[format])}.")
    first, second = (
        Triple("Arsenal", cell, "Chelsea") if format == "sports" else _triple(cell)
        for cell in cells[:2]
    )
    return Example(second, first, kind) if format == "levy-holt" else Example(first, second, kind)


def _triple(cell: str) -> Triple:
    parts = [part.strip() for part in cell.split(",", 2)]
    if len(parts) != 3:
        raise ValueError(f"{cell!r} is not a triple. Write: argument, predicate, argument")
    return Triple(*parts)


def _mark_directional(examples: list[Example]) -> list[Example]:
    """Levy/Holt's directional part is the pairs whose reversal has the other label."""

    def key(first: Triple, second: Triple) -> tuple[str, ...]:
        return tuple(part.lower() for part in (*first, *second))

    labelled = {(key(e.premise, e.hypothesis), e.entails) for e in examples}
    return [
        example._replace(kind=ENTAILS if example.entails else REVERSED)
        if (key(example.hypothesis, example.premise), not example.entails) in labelled
        else example
        for example in examples
    ]
