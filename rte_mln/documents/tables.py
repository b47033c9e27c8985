"""One reading of a table for every format: its title, its headers, and a field for each cell."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rte_mln.documents.grids import Row, grid_of
from rte_mln.documents.parts import Block, Cell, Table, Unread
from rte_mln.documents.values import (
    as_sentence,
    as_truth,
    doubtful_number,
    row_name,
    scale_in,
    scaled,
    truths_of,
    with_dates_spelled,
)
from rte_mln.text.mapped import Mapped, join

_FIGURE = re.compile(r"\W{0,2}\d")
_BARE = re.compile(r"\W?[\d.,]+")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MOST_HEADER_ROWS = 3


def _distinct(cells: Sequence[Mapped]) -> Row:
    """The filled cells, with a merged one once."""
    return list({cell.text: cell for cell in cells if cell}.values())


def _is_banner(row: Row) -> bool:
    """A title, or the name of a group of rows: one text, alone in its row."""
    return len(row) > 1 and bool(row[0]) and len(_distinct(row)) == 1


def _is_datum(cell: Mapped) -> bool:
    return bool(_FIGURE.match(cell.text)) and not _YEAR.fullmatch(cell.text)


def _are_years(cells: Row) -> bool:
    return all(_YEAR.fullmatch(cell.text) for cell in cells if cell)


def is_form(rows: Sequence[Sequence[Mapped]]) -> bool:
    """Whether each row is a key and its value, with no header over them."""
    if len(rows[0]) != 2 or not rows[0][0]:
        return False
    if _is_datum(rows[0][1]) or all(row[0].text.endswith(":") for row in rows):
        return True
    if _YEAR.fullmatch(rows[0][1].text) and not any(_FIGURE.match(r[1].text) for r in rows[1:]):
        return True
    # The values of a real column are mostly of one kind.
    kinds = Counter(bool(_FIGURE.match(row[1].text)) for row in rows[1:] if row[1])
    return min(kinds[True], kinds[False]) > (len(rows) - 1) / 3


def _header_rows(rows: list[Row]) -> int:
    if len(rows) < 2 or len(rows[0]) < 2 or is_form(rows) or _is_datum(rows[0][0]):
        return 0
    if rows[0][0] and all(_is_datum(one) and _BARE.fullmatch(one.text) for one in rows[0][1:]):
        return 0
    count = 1
    while count < min(_MOST_HEADER_ROWS, len(rows) - 1):
        above, row = rows[count - 1 : count + 1]
        is_merged = any(a and b.text in ("", a.text) for a, b in pairwise(above[1:]))
        has_no_name = row[0].text in ("", above[0].text) or not above[0]
        # In a saved spreadsheet the first column may have a merged header over it too.
        is_over_figures = not all(above[1:]) and all(row) and any(map(_is_datum, rows[count + 1]))
        if not (is_merged and (has_no_name or is_over_figures)) or any(map(_is_datum, row)):
            break
        count += 1
    return count


def _filled(cells: Row) -> Row:
    """A spreadsheet saves a merged header in the first of its cells."""
    filled = cells[:1]
    for cell in cells[1:]:
        filled.append(cell or filled[-1])
    return filled


def _column_names(header: list[Row], width: int) -> Row:
    upper = [row[:1] + _filled(row[1:]) for row in header[:-1]]
    stacks = (_distinct([row[n] for row in [*upper, *header[-1:]]]) for n in range(width))
    return [join(*(part for name in stack for part in (name, " "))).strip() for stack in stacks]


def _naming_columns(body: list[Row], names: Row) -> tuple[int, int]:
    """The first column names the rows, unless it only counts them, or needs the second's help."""
    firsts = [row[0].text for row in body]
    if len(names) < 3 or len(body) < 2 or any(_FIGURE.match(row[1].text) for row in body):
        return 0, 1
    counts = [[str(n) for n in range(start, start + len(body))] for start in (0, 1)]
    if firsts in counts:
        return 1, 2
    return (0, 2) if len(set(firsts)) < len(firsts) else (0, 1)


def _with_groups_filled(body: list[Row]) -> list[Row]:
    """A group's name is often written only in the first of its rows."""
    named = [number for number, row in enumerate(body) if row[0]]
    has_gaps = bool(named) and named[0] == 0 and len(named) <= named[-1]
    if not has_gaps or len(body[0]) < 3 or any(_is_datum(row[1]) for row in body):
        return body
    filled = body[:1]
    for row in body[1:]:
        is_member = not row[0] and bool(row[1]) and "total" not in row[1].text.lower()
        filled.append([filled[-1][0], *row[1:]] if is_member else row)
    return filled


def table_blocks(table: Table, around: Sequence[str] = ()) -> Iterator[Block | Unread]:
    """`around` are the texts just above and below, which may give the table's scale."""
    rows, stated, caption = grid_of(table), table.header_rows, ""
    start = (join(*rows[0]).span() or (0, 0))[0] if rows else 0
    while len(rows) > 2 and _is_banner(rows[0]):
        title = rows.pop(0)[0]
        caption = f"{caption} {title.text}".strip()
        stated = stated - 1 if stated and stated > 1 else None
        yield Block("paragraph", title)
    if not rows:
        return
    count = min(_header_rows(rows) if stated is None else stated, len(rows) - 1)
    header = [[cell.text for cell in row] for row in rows[:count]]
    names = _column_names(rows[:count], len(rows[0]))
    body = [row for row in rows[count:] if [cell.text for cell in row] not in header] or rows[-1:]
    yield from _fields(names, body, caption, around, start)


def _fields(
    names: Row, body: list[Row], caption: str, around: Sequence[str], start: int
) -> Iterator[Block | Unread]:
    scale = next(filter(None, map(scale_in, (names[0].text, caption, *around))), None)
    as_written, body = body, _with_groups_filled(body)
    first, end = _naming_columns(body, names)
    columns = []
    for number, name in enumerate(names):
        values, doubtful = with_dates_spelled([row[number] for row in body])
        if doubtful:
            yield Unread(
                f"the date {doubtful} may have its day or its month first. Use YYYY-MM-DD."
            )
        if figure := doubtful_number(values):
            yield Unread(f"{figure} is read as a decimal. If it is thousands, remove the point.")
        truths = truths_of(values)
        is_name = first <= number < end
        columns.append(values if is_name else [as_truth(value, truths) for value in values])
        # A header with no value under it is in no cell.
        under = (cell for row in body for cell in row[end:]) if is_name else values
        if name and not any(under):
            yield Block("paragraph", name)
    kind = "" if scale_in(names[first].text) else names[first].text
    scales = [
        scale_in(name.text) or (None if _are_years(column) else scale)
        for name, column in zip(names, columns, strict=True)
    ]
    group = caption
    for written, *values in zip(as_written, *columns, strict=True):
        span = join(*written).span()
        name = join(*(part for one in values[first:end] for part in (one, " "))).strip(": ")
        filled = [n for n, value in enumerate(values) if value and not first <= n < end]
        owner = Cell(name, join(), join(), kind, group, start)
        if not filled or (len(written) > 2 and _is_banner(written) and not _is_datum(written[0])):
            group = f"{caption} {written[0].text}".strip()
            yield Block("field", row_name(owner) if not filled else written[0], span=span)
            continue
        for n in filled:
            own_scale = (scale_in(name.text) or scales[n]) if n >= end else None
            value = scaled(values[n], own_scale, f"{name.text} {names[n].text}")
            cell = owner._replace(column=names[n], value=value)
            yield Block("field", as_sentence(cell), span=span, cell=cell)
