"""Split delimited text into cells, whether a spreadsheet quoted them or a script left them bare."""

import csv
import logging
from collections import deque
from collections.abc import Callable, Iterator
from typing import NoReturn, TypeAlias

from rte_common.errors import BadInputError, InputError, Source
from rte_common.io.files import MAX_LINE_CHARACTERS

_log = logging.getLogger(__name__)
OnError: TypeAlias = Callable[[InputError], None]
Lines: TypeAlias = Iterator[tuple[int, str]]
# The cells of each row, with the number of its first line.
Rows: TypeAlias = Iterator[tuple[int, list[str]]]


def stop(error: InputError) -> NoReturn:
    raise error


def split_rows(numbered: Lines, separator: str, source: Source, on_error: OnError = stop) -> Rows:
    """The stripped cells of each row that is not empty."""
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    unread: deque[tuple[int, str]] = deque()

    def lines() -> Lines:
        while entry := (unread.popleft() if unread else next(numbered, None)):
            yield entry

    # Tab-separated corpora leave quotation marks bare, unless their first row is quoted.
    width, may_be_bare = 0, separator == "\t"
    for entry in lines():
        number, line = entry
        cells = line.rstrip("\n").split(separator)
        if '"' in line:
            further: list[tuple[int, str]] = []
            try:
                quoted = _quoted_row(line, lines(), separator, further)
            except csv.Error as error:
                if not may_be_bare:
                    problem = (
                        f"broken quoting ({error}). Close the quote, and double any inside it."
                    )
                    on_error(BadInputError(problem, source, number))
                    unread.extendleft(reversed(further))
                    continue
                quoted = []
            if may_be_bare and _is_bare(quoted, [entry, *further], width, source):
                unread.extendleft(reversed(further))
            else:
                cells = quoted
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield number, cells
            if not width and len(cells) > 1:
                width = len(cells)
                may_be_bare &= not (line.startswith('"') and line.rstrip().endswith('"'))


def _quoted_row(
    line: str, lines: Lines, separator: str, further: list[tuple[int, str]]
) -> list[str]:
    """A row as a spreadsheet reads it. The lines that a quoted cell runs on to go in `further`."""

    def row_lines() -> Iterator[str]:
        is_whole = line.count('"') % 2 == 0
        yield line.rstrip(" \n") + "\n" if is_whole else line
        for entry in lines:
            further.append(entry)
            yield entry[1]

    return next(csv.reader(row_lines(), delimiter=separator, skipinitialspace=True, strict=True))


def _is_bare(quoted: list[str], lines: list[tuple[int, str]], width: int, source: Source) -> bool:
    """Whether the quotation marks of these tab-separated lines are text."""
    if not quoted:
        return True
    widths = {line.count("\t") + 1 for _, line in lines if line.strip()}
    if widths != {width}:
        return False
    if len(quoted) == width and len(lines) > 1:
        _log.warning(
            "warning: %s:%d: a quotation mark here could open a cell that runs on to line %d. Each "
            "line is a whole row, so it is read as text. If it is not, quote every cell.",
            source,
            lines[0][0],
            lines[-1][0],
        )
    return len(quoted) != width or len(lines) > 1
