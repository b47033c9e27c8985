"""Whether a claim keeps a value in its row and column, and a statement under its heading."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rte_mln.documents.parts import Cell
from rte_mln.documents.units import Unit
from rte_mln.documents.values import NO, YES
from rte_mln.features.semantics.source_index import SourceIndex

# A statement is one section's if that has this share of its words.
_MOST_OF_IT = 0.7
# A claim names a column with this share of its header's words.
_HALF = 0.5
# As in "4.1.0 - 2030-05-18" and "Version 2 (May 2021)".
_DATE_AFTER_A_NAME = re.compile(r"(?: [-–—] | \().{0,20}\b(?:19|20)\d\d\b.{0,10}$")


class Placed(NamedTuple):
    # The stems of the claim's words that are at issue.
    stems: frozenset[str]
    is_right: bool
    # Where the source has them.
    place: str


class _Entry(NamedTuple):
    cell: Cell
    row: frozenset[str]
    column: frozenset[str]
    value: frozenset[str]


def _entry(cell: Cell, index: SourceIndex) -> _Entry:
    row, column, value = (frozenset(index.stems(part.text)) for part in cell[:3])
    return _Entry(cell, row, column, frozenset() if cell.value.text in (YES, NO) else value)


def _where(cell: Cell) -> str:
    return ", ".join(filter(None, [cell.row.text, cell.column.text]))


def _most_named(names: set[frozenset[str]], claim: set[str]) -> set[frozenset[str]]:
    """Those that the claim has whole. "Pro plan" names no "plan" beside it."""
    named = {name for name in names if name and name <= claim}
    return {name for name in named if not any(name < other for other in named)}


def _named_columns(columns: set[frozenset[str]], claim: set[str]) -> set[frozenset[str]]:
    """A header may be cited in part, as long as the part is its own: "nurses" on duty."""
    counts = Counter(stem for column in columns for stem in column)

    def share(column: frozenset[str]) -> float:
        own = {stem for stem in column if counts[stem] == 1}
        return max(len(column & claim) / len(column), _HALF * (bool(own) and own <= claim))

    shares = {column: share(column) for column in columns if column}
    most = max([_HALF, *shares.values()])
    return {column for column in shares if shares[column] == most}


def _is_a_figure(entry: _Entry) -> bool:
    return any(map(str.isdigit, "".join(entry.value)))


def _is_unsaid(entry: _Entry, claim: set[str]) -> bool:
    """A claim that has only the unit of "14 g" does not have that value."""
    figures = {stem for stem in entry.value if stem[0].isdigit()}
    return claim.isdisjoint(figures or entry.value)


def _has_empty_cell(
    own: Sequence[_Entry], entries: Sequence[_Entry], column: frozenset[str]
) -> bool:
    """Whether other rows have figures in this column, which this row lacks."""
    others = [one for one in entries if one.column == column]
    return bool(own) and all(map(_is_a_figure, others))


def _in_table(entries: Sequence[_Entry], claim: set[str]) -> Iterator[Placed]:
    rows = _most_named({one.row for one in entries}, claim)
    if len(rows) != 1 and any(one.row for one in entries):
        return
    row = next(iter(rows), frozenset())
    own = [one for one in entries if one.row == row]
    rest = claim - row
    columns = _named_columns({one.column for one in entries}, rest)
    best = [one for one in own if one.column in columns]
    rest -= {stem for column in columns for stem in column}
    mentioned = [one for one in entries if one.value and one.value <= rest]
    if len(columns) == 1 and not best and _has_empty_cell(own, entries, *columns):
        figures = (one for one in mentioned if one in own and _is_a_figure(one))
        yield from (Placed(one.value, False, _where(one.cell)) for one in figures)
    elif right := [one for one in mentioned if one in best]:
        yield from (Placed(one.value, True, _where(one.cell)) for one in right)
    elif len(best) == 1 and best[0].value and _is_unsaid(best[0], claim):
        # Of another row it must be the same column; of another column, the same kind of value.
        for one in mentioned:
            are_figures = _is_a_figure(one) and _is_a_figure(best[0])
            is_rival = one.column == best[0].column or (one.row == row and are_figures)
            if is_rival:
                yield Placed(one.value, False, _where(one.cell))
                return


def cell_placements(claim: str, index: SourceIndex) -> Iterator[Placed]:
    stems, tables = set(index.stems(claim)), defaultdict(list)
    for number in sorted({n for stem in stems for n in index.holders.get(stem, ())}):
        if cell := index.units[number].cell:
            tables[cell.table].append(_entry(cell, index))
    placed = [one for entries in tables.values() for one in _in_table(entries, stems)]
    right = {one.stems for one in placed if one.is_right}
    return (one for one in placed if one.is_right or one.stems not in right)


def section_placements(claim: str, index: SourceIndex) -> Iterator[Placed]:
    """Where the claim names one of several headings, and says what another's section does."""
    stems = set(index.stems(claim))
    for siblings in index.sibling_headings:
        names = {
            unit: frozenset(index.stems(_DATE_AFTER_A_NAME.sub("", unit.own.text)))
            for unit in siblings
        }
        common = frozenset.intersection(*names.values())
        chosen = _most_named({name - common for name in names.values()}, stems)
        named = [unit for unit in siblings if names[unit] - common in chosen]
        if len(named) != 1 or not (said := stems - set(index.stems(named[0].own.text))):
            continue
        found: dict[Unit, set[str]] = {unit: said & index.section_stems[unit] for unit in siblings}
        own, best = found[named[0]], max(found, key=lambda unit: len(found[unit]))
        if len(found[best]) >= _MOST_OF_IT * len(said):
            if own < found[best]:
                yield Placed(names[named[0]] - common, False, best.own.text)
            elif own == found[best]:
                yield Placed(names[named[0]] - common, True, named[0].own.text)
