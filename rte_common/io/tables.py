"""Read records from JSON Lines and delimited tables, as people really save them."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, TypeAlias

from rte_common.errors import BadInputError, InputError, Source
from rte_common.io.rows import OnError, split_rows, stop

# Alternative sets of column names, of which a table must have one.
Layouts: TypeAlias = Sequence[Sequence[str]]
_SEPARATORS = "\t,;|"
MAX_LINES_ABOVE_HEADER = 50
_LAYOUTS_NAMED = 5
_LIKE_A_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SURROGATE = re.compile("[\ud800-\udfff]")


class NoHeaderError(BadInputError):
    """A caller may know other remedies."""


def column_key(name: str) -> str:
    """A column's name without the case and spacing that people vary."""
    return "_".join(name.lower().replace("-", " ").split())


@dataclass(frozen=True)
class Record:
    """One row, keyed by `column_key`, and where it stands."""

    fields: Mapping[str, Any]
    source: Source
    line: int
    # The columns' names as the file spells them, where that differs from their keys.
    spellings: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, row: Mapping[str, Any], source: Source, line: int) -> "Record":
        spellings = {column_key(name): name for name in row}
        return cls({key: row[name] for key, name in spellings.items()}, source, line, spellings)

    def text(self, name: str) -> str:
        """The field as stripped text; empty where it is missing."""
        value = self.fields.get(name)
        if isinstance(value, list | dict):
            raise self.error(f"{name} must be text, not a {type(value).__name__}.")
        text = "" if value is None else str(value).strip()
        if _SURROGATE.search(text):
            raise self.error(f"{name} is not valid Unicode. Mend its encoding or its \\u escapes.")
        return text

    def error(self, problem: str) -> InputError:
        return BadInputError(problem, self.source, self.line)


def json_records(
    lines: Iterable[str], source: Source, on_error: OnError = stop
) -> Iterator[Record]:
    """One record for each line that is not blank."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            value = json.loads(line.strip())
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large or too deeply nested")
            problem = f"not valid JSON ({cause}). Each line must hold one whole JSON object."
            on_error(BadInputError(problem, source, number))
            continue
        if isinstance(value, dict):
            yield Record.of(value, source, number)
        else:
            on_error(BadInputError("each line must hold one JSON object.", source, number))


def json_file_records(lines: Iterator[str], source: Source, on_error: OnError) -> Iterator[Record]:
    """The objects of one JSON array, or else JSON Lines."""
    for blank, line in enumerate(lines):
        if line.strip():
            whole = chain(["\n"] * blank, [line], lines)
            # A log's stray line, such as "[INFO] start", opens no array.
            if re.match(r"\s*\[(?![A-Z]|\d+[-:])", line) or line.strip() == "{":
                yield from _array_records("".join(whole), source, on_error)
            else:
                yield from json_records(whole, source, on_error)
            return


def _array_records(text: str, source: Source, on_error: OnError) -> Iterator[Record]:
    """An item's position stands in for its line. A lone object is an array of one."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too large or too deeply nested")
        raise BadInputError(
            f"not valid JSON ({cause}).", source, getattr(error, "lineno", None)
        ) from error
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        if isinstance(item, dict):
            yield Record.of(item, f"{source}[item]", number)
        else:
            on_error(BadInputError("each item must be a JSON object.", f"{source}[item]", number))


def header_separator(line: str, layouts: Layouts) -> str | None:
    """The separator by which this line names the columns, if it does."""
    return next((mark for mark in _SEPARATORS if is_header(line.split(mark), layouts)), None)


def is_header(cells: Iterable[str], layouts: Layouts) -> bool:
    names = {column_key(cell.strip().strip('"')) for cell in cells}
    return any(names.issuperset(layout) for layout in layouts)


def no_header(layouts: Layouts, source: Source) -> InputError:
    wanted = "; or ".join(", ".join(layout) for layout in layouts[:_LAYOUTS_NAMED])
    remedy = f"Add one within the first {MAX_LINES_ABOVE_HEADER} lines, or rename its columns."
    return NoHeaderError(f"no header names the columns {wanted}. {remedy}", source)


def table_records(
    lines: Iterable[str], source: Source, layouts: Layouts, on_error: OnError = stop
) -> Iterator[Record]:
    """The rows below the first line that names the columns, and so shows the separator."""
    numbered = enumerate(lines, 1)
    for number, line in islice(numbered, MAX_LINES_ABOVE_HEADER):
        if separator := header_separator(line, layouts):
            rows = split_rows(chain([(number, line)], numbered), separator, source, on_error)
            yield from records_below_header(rows, source, on_error)
            return
    raise no_header(layouts, source)


def records_below_header(
    rows: Iterator[tuple[int, list[str]]], source: Source, on_error: OnError = stop
) -> Iterator[Record]:
    header_line, header = next(rows, (0, []))
    # A column without a name, such as pandas' index, is kept under its position.
    width = max((position for position, name in enumerate(header, 1) if name), default=0)
    spelled = [name or f"column {n}" for n, name in enumerate(header[:width], 1)]
    names = list(map(column_key, spelled))
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise BadInputError(
            f"two columns are named {repeated[0]}. Rename one.", source, header_line
        )
    spellings = dict(zip(names, spelled, strict=True))
    for number, cells in rows:
        if all(column_key(a) == column_key(b) for a, b in zip(cells, header, strict=False)):
            continue  # Files joined end to end repeat their header.
        if len(cells) < width or any(cells[width:]):
            problem = (
                f"this row has {len(cells)} fields and the header has {width}. Name every column, "
                "quote any field that holds the separator, and check that the file is not cut."
            )
            on_error(BadInputError(problem, source, number))
        else:
            yield Record(dict(zip(names, cells, strict=False)), source, number, spellings)


def as_text_cell(text: str) -> str:
    """A spreadsheet would run a cell that begins like a formula, unless an apostrophe leads."""
    return f"'{text}" if _LIKE_A_FORMULA.match(text) else text


def from_text_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _LIKE_A_FORMULA.match(cell) else cell


def parse_number(text: str) -> float:
    """Read a score, with a decimal point or comma. Raises `ValueError` for anything else."""
    number = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    if number - number != 0:
        raise ValueError(text)
    return number
