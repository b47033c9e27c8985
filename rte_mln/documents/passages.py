"""Write units out again as running text, for a model that reads no layout."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from rte_mln.documents.parts import Cell
from rte_mln.documents.units import Unit
from rte_mln.documents.values import NO, YES, is_participle, row_name

_CLOSED = re.compile(r"""[.!?:;]["')\]]*$""")
# The encoder's tokenizer would read "240¹" as 2401. Powers of 2 and 10 are left as they are.
_FOOTNOTE_MARK = re.compile(r"(?<=\d)(?<!\b10)(?<!\b2)[⁰¹²³⁴⁵⁶⁷⁸⁹]+")


def _closed(text: str, mark: str = ".") -> str:
    return text if _CLOSED.search(text) else text + mark


def in_brief(cell: Cell) -> str:
    """A cell without its row's name."""
    name, value = cell.column.text, cell.value.text.rstrip(".")
    if name.endswith("?"):
        return f"{name} {value}"
    if name and value in (YES, NO):
        signs = ("", "not ") if is_participle(name) else ("has ", "no ")
        return signs[value == NO] + name
    return f"{name} is {value}" if name else value


def _row(unit: Unit) -> object:
    """What the cells of one row or record share. Any other unit stands alone."""
    if unit.cell is None:
        return unit
    return unit.cell.table, unit.cell.caption, unit.cell.row.span(), unit.heading


def _row_text(cells: list[Cell]) -> str:
    name = row_name(cells[0]).text
    # The field that gives a record its name need not be said again.
    values = (in_brief(cell) for cell in cells if cell.row.span() != cell.value.span())
    return _closed(": ".join(filter(None, [name, "; ".join(values)])))


def _pieces(units: Iterable[Unit]) -> Iterator[str]:
    """A row's name, a caption and a speaker are each said once for a run of units."""
    last, caption = None, ""
    for _, run in groupby(units, _row):
        unit, *others = run
        if unit.cell:
            if unit.cell.caption not in ("", caption, last and last.own.text):
                yield _closed(unit.cell.caption, ":")
            caption = unit.cell.caption
            yield _row_text([one.cell for one in (unit, *others) if one.cell])
        else:
            is_new_turn = unit.speaker and not (last and last.speaker is unit.speaker)
            words = (unit.spoken if is_new_turn and not unit.quoted else unit.own).text
            yield _closed(f"{unit.number} {words}".strip(), ":" if unit.kind == "heading" else ".")
        last = unit


def running_text(units: Iterable[Unit]) -> str:
    return _FOOTNOTE_MARK.sub(r" (note \g<0>)", " ".join(_pieces(units)))
