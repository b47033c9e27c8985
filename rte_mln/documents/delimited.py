"""Tables in plain text: CSV, and columns parted by tabs, bars or spaces.

The `csv` module gives no offsets.
"""

import re
from collections.abc import Iterator
from functools import cache

from mln_models import word_list
from rte_mln.documents.parts import Table, Unread
from rte_mln.text.mapped import Mapped, join

# A quoted cell may run over several lines.
_LINE = re.compile(r'(?:(?<![^,;\t\n])"(?:[^"]|"")*+"(?![^,;\t\r\n])|[^\r\n])++')
# A row of dots leads the eye to a figure.
_SPACES = r"(?: *\.{4,}+ *(?=\W?\d)| {2,})"
_SEPARATORS = (r"\t", r"\|", ";", ",", _SPACES)
_RULE = re.compile(r"[-=+:|\s,;]*|sep=.", re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"^[ :|-]*(?:\|[ :]*-|-[ :]*\|)[ :|-]*\r?$", re.MULTILINE)
_BULLET = re.compile(r"\s*(?:[-*+•>]|#+|\d+[.)])\s+\w")
_DOUBLED_QUOTE = re.compile('""')
_THOUSANDS = re.compile(r"[^\W\d] +\W?\d{1,3},\d{3}\b")
# With a unit of a few words, but no sentence.
_FIGURE = re.compile(r"[$€£¥]?\d\S*(?: \S+){0,3}")
_LONGEST_HEADER_WORDS, _LONGEST_NAME_WORDS = 6, 4
_Row = list[Mapped]


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    return re.compile(rf'(?: *"((?:[^"]|"")*+)" *|(.*?))(?:({separator})|\Z)', re.DOTALL)


def _cells(line: Mapped, separator: str) -> _Row:
    if separator in (_SPACES, r"\|"):
        line = line.strip().strip("|")
    cells = []
    for cell in _cell_pattern(separator).finditer(line.text):
        if cell[1] is None:
            cells.append(line[slice(*cell.span(2))].strip())
        else:
            cells.append(line[slice(*cell.span(1))].sub(_DOUBLED_QUOTE, '"'))
        if cell[3] is None:
            break
    return cells


def _could_head(line: Mapped, separator: str) -> bool:
    """A header's cells are names, where those of prose are clauses."""
    if not re.search(separator, line.text.strip(" ")) or _BULLET.match(line.text):
        return False
    names = [cell.text for cell in _cells(line, separator) if cell]
    if separator != r"\t" and (_THOUSANDS.search(line.text) or line.text.endswith((".", "!"))):
        return False
    if separator in ",;" and any(n.split()[0] in word_list("joining_words") for n in names):
        return False
    is_short = all(len(name.split()) <= _LONGEST_HEADER_WORDS for name in names)
    return bool(names) and is_short and not any(": " in name for name in names)


def _middles(line: Mapped) -> list[float]:
    start = (line.span() or (0, 0))[0]
    return [sum(cell.span() or (0, 0)) / 2 - start for cell in _cells(line, _SPACES)]


def _over_header(line: Mapped, header: Mapped) -> _Row:
    """In columns of spaces, an indented line of fewer names spans those below. Else nothing."""
    if not (line.text.startswith("  ") and _could_head(line, _SPACES)):
        return []
    names, middles, below = _cells(line, _SPACES), _middles(line), _middles(header)
    if not 1 < len(names) < len(below) - 1:
        return []
    if (len(below) - 1) % len(names) == 0:
        return [join(), *(name for name in names for _ in range((len(below) - 1) // len(names)))]
    nearest = (min(range(len(names)), key=lambda n: abs(middles[n] - at)) for at in below[1:])
    return [join(), *(names[n] for n in nearest)]


def _under_header(line: Mapped, header: Mapped, width: int) -> _Row:
    """In columns of spaces an empty cell shows only by where the others stand."""
    cells = _cells(line, _SPACES)
    if not 1 < len(cells) < width:
        return cells
    row, above = [join()] * width, _middles(header)
    above = [0] * (width - len(above)) + above
    for cell, middle in zip(cells, _middles(line), strict=True):
        column = min(range(width), key=lambda n: abs(above[n] - middle))
        row[column] = join(row[column], " ", cell).strip()
    return row


def _indent(line: Mapped) -> int:
    return len(line) - len(line.text.lstrip(" "))


def _has_an_empty_corner(header: Mapped, below: list[Mapped]) -> bool:
    """Whether the header begins to the right of the first row's name."""
    return any(_indent(header) > _indent(row) + len(_cells(row, _SPACES)[0]) for row in below)


def _names_a_group(lines: list[Mapped]) -> bool:
    """A short line of its own, over an indented row."""
    if len(lines) < 2 or len(lines[0].text.split()) > _LONGEST_NAME_WORDS:
        return False
    name, row = (len(_cells(line, _SPACES)) for line in lines)
    return name == 1 < row and _indent(lines[0]) < _indent(lines[1])


def _rows(lines: list[Mapped], start: int, separator: str) -> list[_Row]:
    """The rows from this line on, or none if they are too few to tell a table from prose."""
    header = lines[start]
    rows = [_cells(header, separator)]
    if separator == _SPACES and _has_an_empty_corner(header, lines[start + 1 : start + 2]):
        rows[0].insert(0, join())
    for number in range(start + 1, len(lines)):
        line, width = lines[number], len(rows[0])
        if separator == _SPACES and not rows[0][0] and _names_a_group(lines[number : number + 2]):
            rows.append([line.strip(), *[join()] * (width - 1)])
            continue
        row = (
            _under_header(line, header, width) if separator == _SPACES else _cells(line, separator)
        )
        # Text that was stripped has lost the indent of its first line.
        if len(rows) == 1 and separator == _SPACES and len(row) == width + 1 and rows[0][0]:
            rows[0].insert(0, join())
        is_ragged = len(row) != len(rows[0])
        is_prose = line.text.endswith(".") or _BULLET.match(line.text)
        if len(row) < 2 or (is_ragged and (len(rows) == 1 or is_prose)):
            break
        rows.append(row)
    is_like_prose = separator == _SPACES or (separator in ",;" and f"{separator} " in header.text)
    has_figures = any(_FIGURE.fullmatch(cell.text) for row in rows[1:] for cell in row[1:])
    if is_like_prose and not has_figures:
        are_named = all(len(row[0].text.split()) <= _LONGEST_NAME_WORDS for row in rows)
        return rows if len(rows) > 2 and (are_named or separator == _SPACES) else []
    return rows if len(rows) > 1 else []


def _rows_under_two_headers(lines: list[Mapped], start: int) -> list[_Row]:
    upper = _over_header(*lines[start : start + 2]) if start + 2 < len(lines) else []
    rows = _rows(lines, start + 1, _SPACES) if upper else []
    return [upper, *rows] if rows and len(rows[0]) == len(upper) else []


def delimited_tables(text: Mapped) -> Iterator[Mapped | Table | Unread]:
    """Each table, and the text between them."""
    if _MARKDOWN_RULE.search(text.text):
        yield text
        return
    found = [line for line in _LINE.finditer(text.text) if not _RULE.fullmatch(line[0])]
    lines = [text[slice(*line.span())] for line in found]
    number = done = 0
    while number < len(lines):
        tried = (
            _rows(lines, number, one) for one in _SEPARATORS if _could_head(lines[number], one)
        )
        rows = max([*tried, _rows_under_two_headers(lines, number)], key=len)
        if rows:
            yield text[done : found[number].start()].sub(re.compile(r"(?im)^sep=.\r?$"), "")
            width = len(rows[0])
            if ragged := next((row for row in rows if any(row[width:])), None):
                yield Unread(f'the row of "{ragged[0].text:.40}" has more cells than its header.')
            yield Table(rows)
            done = found[number + len(rows) - 1].end()
        number += len(rows) or 1
    yield text[done:]
