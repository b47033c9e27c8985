"""Draw a text as we read it, with its headings, lists and tables. Every word of it is escaped."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple, TypeAlias

from markupsafe import Markup, escape

from rte_mln.documents.formats import read_parts
from rte_mln.documents.parts import Block, Part, Table
from rte_mln.text.mapped import Mapped, join
from rte_mln.text.sentences import Span

_BOLD = re.compile(r"\*\*(?=\S)[^*\n]+\*\*")
_INDENTS = 4
# Wraps the drawn words of one stretch. Its second argument says whether they are its first.
Wrap: TypeAlias = Callable[[Markup, bool], Markup]


class Stretch(NamedTuple):
    """Characters of the original, and what to put round them. Those of one layer do not overlap."""

    start: int
    end: int
    wrap: Wrap


def tagged(name: str, spans: Sequence[Span]) -> list[Stretch]:
    return [Stretch(*span, lambda words, _: Markup(f"<{name}>{words}</{name}>")) for span in spans]


class _Painter:
    def __init__(self, layers: Sequence[Sequence[Stretch]]) -> None:
        self._layers = [sorted(layer, key=lambda one: one.start) for layer in layers]
        self._starts = [[one.start for one in layer] for layer in self._layers]
        self._begun: set[Stretch] = set()

    def _stretch_at(self, layer: int, place: int) -> Stretch | None:
        number = bisect_right(self._starts[layer], place) - 1
        is_within = number >= 0 and place < self._layers[layer][number].end
        return self._layers[layer][number] if is_within else None

    def __call__(self, text: Mapped, layer: int = 0) -> Markup:
        if layer == len(self._layers) or not text:
            return escape(text.text)
        # Words of ours go with those before them.
        places, last = [], (text.span() or (-1, -1))[0]
        for place in text.origin[:, 0].tolist():
            places.append(last := place if place >= 0 else last)
        pieces, done = [], 0
        for stretch, run in groupby(places, lambda place: self._stretch_at(layer, place)):
            end = done + len(list(run))
            inner, done = self(text[done:end], layer + 1), end
            if stretch:
                inner = stretch.wrap(inner, stretch not in self._begun)
                self._begun.add(stretch)
            pieces.append(inner)
        return Markup().join(pieces)


def _table(rows: Sequence[Sequence[Mapped]], header_rows: int, paint: _Painter) -> Markup:
    lines = []
    for number, row in enumerate(rows):
        tags = ("th" if number < header_rows and cell else "td" for cell in row)
        cells = (f"<{tag}>{paint(cell)}</{tag}>" for tag, cell in zip(tags, row, strict=True))
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return Markup(f'<div class="wide" tabindex="0"><table>{"".join(lines)}</table></div>')


def _block(block: Block, paint: _Painter) -> Markup:
    if block.kind == "item":
        line = Markup('<p class="item depth{}"><span class="bullet">{}</span> {}</p>')
        return line.format(min(block.depth, _INDENTS), block.number or "•", paint(block.text))
    return Markup('<p class="{}">{}</p>').format(block.kind, paint(block.text.strip()))


def _drawn(parts: Iterator[Part], paint: _Painter) -> Iterator[Markup]:
    for are_fields, run in groupby(parts, lambda part: isinstance(part, Block) and bool(part.cell)):
        if are_fields:
            cells = (part.cell for part in run if isinstance(part, Block) and part.cell)
            names = ((join(cell.row.text), cell) for cell in cells)
            yield _table([[name, cell.column, cell.value] for name, cell in names], 0, paint)
            continue
        for part in run:
            if isinstance(part, Table):
                yield _table(part.rows, 1 if part.header_rows is None else part.header_rows, paint)
            elif isinstance(part, Block) and part.text.text.strip():
                yield _block(part, paint)


def draw(text: str, *layers: Sequence[Stretch]) -> Markup:
    """The first layer is the outermost."""
    bold = tagged("b", [found.span() for found in _BOLD.finditer(text)])
    paint = _Painter([*filter(None, [*layers, bold])])
    return Markup().join(_drawn(read_parts(Mapped.verbatim(text)), paint))


def draw_plain(text: str, marks: Sequence[Span]) -> Markup:
    edges = sorted({0, len(text), *(edge for span in marks for edge in span)})
    return Markup().join(
        Markup("<mark>{}</mark>").format(text[a:b])
        if any(x <= a < y for x, y in marks)
        else text[a:b]
        for a, b in pairwise(edges)
    )
