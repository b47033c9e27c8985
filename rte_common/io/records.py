"""Read the records of a file in any of the formats that hold rows."""

import logging
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, dropwhile, groupby, islice
from pathlib import Path
from zipfile import BadZipFile

from rte_common.errors import BadInputError, Source, reading
from rte_common.io.files import format_suffix, read_lines
from rte_common.io.rows import OnError, Rows, split_rows, stop
from rte_common.io.tables import (
    MAX_LINES_ABOVE_HEADER,
    Layouts,
    Record,
    header_separator,
    is_header,
    json_file_records,
    json_records,
    no_header,
    records_below_header,
    table_records,
)

_log = logging.getLogger(__name__)
FORMAT_OF_SUFFIX = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv"], "table"),
    ".parquet": "parquet",
    ".xlsx": "xlsx",
}


def read_records(
    path: Source,
    layouts: Layouts,
    encoding: str,
    format: str | None = None,
    on_error: OnError = stop,
) -> Iterator[Record]:
    """A file with an unknown extension is read as a delimited table."""
    match format or FORMAT_OF_SUFFIX.get(format_suffix(path)):
        case "jsonl" if path == "-" and on_error is not stop:
            # A line in the wrong encoding, or that looks like an array, must not end a stream.
            return json_records(read_lines(path, encoding, "surrogateescape"), path, on_error)
        case "jsonl" | "json":
            errors = "strict" if on_error is stop else "surrogateescape"
            return json_file_records(read_lines(path, encoding, errors), path, on_error)
        case "parquet":
            return _parquet_records(path)
        case "xlsx":
            return _workbook_records(path, layouts, on_error)
    return table_records(read_lines(path, encoding), path, layouts, on_error)


def has_header(path: Source, layouts: Layouts, encoding: str) -> bool:
    """Whether a text file or a workbook names these columns near its top."""
    if format_suffix(path) == ".xlsx":
        top = (row for _, rows in _sheets(path) for row in islice(rows, MAX_LINES_ABOVE_HEADER))
        return any(is_header(cells, layouts) for _, cells in top)
    lines = islice(read_lines(path, encoding), MAX_LINES_ABOVE_HEADER)
    return any(header_separator(line, layouts) for line in lines)


def headless_rows(path: Source, encoding: str = "utf-8") -> Rows:
    """The rows of a small table that need not have a header, less a title and `#` comments."""
    if format_suffix(path) == ".xlsx":
        filled = (row for _, rows in _sheets(path) for row in rows if any(row[1]))
        return _without_title(row for row in filled if not row[1][0].startswith("#"))
    return rows_in_lines(read_lines(path, encoding), path)


def rows_in_lines(lines: Iterable[str], source: Source, *, has_title: bool = True) -> Rows:
    """Lines that were pasted with tabs may stand among lines that were typed with commas."""
    kept = [(number, line) for number, line in enumerate(lines, 1) if line[0] != "#"]
    runs = (list(run) for _, run in groupby(kept, lambda entry: entry[1].strip().count("\t") > 1))
    rows = (
        row
        for run in runs
        for row in split_rows(iter(run), _separator([line for _, line in run]), source)
    )
    return _without_title(rows) if has_title else rows


def _without_title(found: Rows) -> Rows:
    rows = [(n, cells[: max(at for at, cell in enumerate(cells, 1) if cell)]) for n, cells in found]
    # A file of one-cell rows has no title: it is in the wrong layout, and its reader will say so.
    below = list(dropwhile(lambda row: len(row[1]) == 1, rows)) or rows
    for number, (title,) in rows[: len(rows) - len(below)]:
        _log.warning("warning: line %d has one cell, and is read as a title: %s", number, title)
    return iter(below)


def _separator(lines: list[str]) -> str:
    """The one that most lines have outside their quotes."""
    bare = [re.sub(r'"[^"]*"', "", line) for line in lines]
    return max("\t;,", key=lambda mark: sum(mark in line for line in bare))


def _parquet_records(path: Source) -> Iterator[Record]:
    """A row's number stands in for its line."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with reading(path), pq.ParquetFile(path) as file:
            rows = (row for batch in file.iter_batches(4096) for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                yield Record.of(row, path, number)
    except pa.ArrowException as error:
        raise BadInputError(f"this Parquet file is cut or damaged ({error}).", path) from error


def _workbook_records(path: Source, layouts: Layouts, on_error: OnError) -> Iterator[Record]:
    """The rows of every sheet that has the columns. Other sheets hold notes and charts."""
    found = False
    for title, rows in _sheets(path):
        for number, cells in islice(rows, MAX_LINES_ABOVE_HEADER):
            if is_header(cells, layouts):
                found = True
                below = ((n, row + [""] * (len(cells) - len(row))) for n, row in rows if any(row))
                yield from records_below_header(
                    chain([(number, cells)], below), f"{path}[{title}]", on_error
                )
                break
    if not found:
        raise no_header(layouts, path)


def _sheets(path: Source) -> list[tuple[str, Iterator[tuple[int, list[str]]]]]:
    from openpyxl import load_workbook

    def text(value: object) -> str:
        return "" if value is None else str(value).strip()

    sheets: list[tuple[str, Iterator[tuple[int, list[str]]]]] = []
    try:
        with (
            reading(path),
            Path(path).open("rb") as file,
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(file, read_only=True, data_only=True)) as workbook,
        ):
            for sheet in workbook.worksheets:
                # Some programs record a wrong size, which would cut the sheet short.
                sheet.reset_dimensions()
                rows = [list(map(text, row)) for row in sheet.values]
                sheets.append((sheet.title, enumerate(rows, 1)))
    except (BadZipFile, KeyError, ValueError, TypeError, SyntaxError) as error:
        problem = f"this is not an .xlsx workbook, or it is damaged ({error}). Save it again."
        raise BadInputError(problem, path) from error
    return sheets
