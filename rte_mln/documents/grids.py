"""Mend a table's grid where the page's design has parted one thing, or joined two."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from rte_mln.documents.parts import Block, Part, Table, check_cells
from rte_mln.text.cleaning import clean
from rte_mln.text.mapped import Mapped, join

Row: TypeAlias = list[Mapped]
_CURRENCY_SIGNS = ("$", "£", "€", "¥")


def _holds_only_signs(rows: Sequence[Row], column: int) -> bool:
    """A header may stand over the sign, or over both the sign and its amount."""
    cells = [(row[column].text, row[column + 1].text) for row in rows if row[column]]
    return any(own in _CURRENCY_SIGNS for own, _ in cells) and all(
        own in _CURRENCY_SIGNS or following in ("", own) for own, following in cells
    )


def _with_signs_joined(rows: list[Row]) -> list[Row]:
    """Accounts set the currency's sign in a column of its own."""
    for column in reversed(range(1, len(rows[0]) - 1) if rows else ()):
        if _holds_only_signs(rows, column):
            for row in rows:
                sign = row.pop(column)
                is_sign = sign.text in _CURRENCY_SIGNS
                row[column] = join(sign, row[column]) if is_sign else row[column] or sign
    return rows


def grid_of(table: Table) -> list[Row]:
    """Rows of one width, with no empty row or column."""
    width = max(map(len, table.rows), default=0)
    check_cells(width * len(table.rows))
    rows = [[*map(clean, row), *[join()] * (width - len(row))] for row in table.rows]
    used = [n for n in range(width) if any(row[n] for row in rows)]
    return _with_signs_joined([[row[n] for n in used] for row in rows if any(row)])


def _side_by_side(table: Table) -> list[Table]:
    """Two forms, or two tables whose headers repeat but for their first."""
    width = len(table.rows[0]) if table.rows else 0
    half = width // 2
    if half < 2 or any(len(row) != 2 * half for row in table.rows):
        return [table]
    names = [cell.text.strip() for cell in table.rows[0]]
    repeats = all(names) and names[1:half] == names[half + 1 :] and len(set(names)) >= half
    has_names = not any(row[half].text[:1].isdigit() for row in table.rows)
    keys = (row[n].text.strip() for row in table.rows for n in (0, half))
    are_forms = half == 2 and all(key.endswith(":") for key in keys if key)
    if not (has_names and (repeats or are_forms)):
        return [table]
    sides = (slice(half), slice(half, None))
    return [table._replace(rows=[row[side] for row in table.rows]) for side in sides]


def _heads(first: Part, second: Table) -> bool:
    """A page that scrolls its table has the header in a table of its own."""
    if not isinstance(first, Table) or second.header_rows or not second.rows:
        return False
    return len(first.rows) == first.header_rows and len(first.rows[0]) == len(second.rows[0])


def with_tables_mended(parts: Iterable[Part]) -> Iterator[Part]:
    """It drops blocks with no text too."""
    found: list[Part] = []
    for part in parts:
        if isinstance(part, Table) and found and _heads(header := found[-1], part):
            assert isinstance(header, Table)
            found[-1] = header._replace(rows=[*header.rows, *part.rows])
        elif not isinstance(part, Block) or part.text:
            found.append(part)
    for part in found:
        yield from _side_by_side(part) if isinstance(part, Table) else [part]
