"""Read pairs from a file or a named data set."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from entgraph.evaluation.datasets import LABELS, detect_format, read_benchmark
from rte_common.io.files import format_suffix
from rte_common.io.records import FORMAT_OF_SUFFIX, has_header, read_records
from rte_common.io.rows import OnError, stop
from rte_common.io.tables import Layouts, Record
from rte_mln.errors import BadInputError, InputError, Source, suggestion
from rte_mln.pairs import Pair, as_pair
from rte_mln.readers.benchmarks import benchmark_records
from rte_mln.readers.layouts import Layout
from rte_mln.readers.rte_xml import xml_records
from rte_mln.resources.catalogue import BENCHMARKS
from rte_mln.resources.requiring import require

Data: TypeAlias = Source | Iterable[Pair | tuple[Any, ...]]
RTE_SETS = [f"rte{challenge}-{split}" for challenge in (1, 2, 3) for split in ("dev", "test")]
_FORMAT_OF_SUFFIX = FORMAT_OF_SUFFIX | {".txt": "table", ".xml": "xml"}
_FORMATS = (*dict.fromkeys(_FORMAT_OF_SUFFIX.values()), *LABELS)


def read_pairs(
    data: Source,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: Mapping[str, str | None] | None = None,
    labels: Mapping[Any, str] | None = None,
) -> Iterator[Pair]:
    """Stream the pairs of a file, of standard input (`-`) or of a named set such as `rte3-dev`.

    Args:
        data: The path or the name.
        format: Such as "jsonl" or "table", if the extension does not say.
        encoding: That of a text file.
        columns: Your columns' names for "text", "hypothesis", "label" or "id".
        labels: What labels such as 0 mean.

    Returns:
        The pairs. One without an id gets its position, from 1.

    Example:
        >>> len(list(read_pairs("datasets/samples/pairs.csv")))
        12
    """
    return stream_pairs(data, format, encoding, Layout(columns or {}, labels or {}))


def stream_pairs(
    data: Source, format: str | None, encoding: str, layout: Layout, on_error: OnError = stop
) -> Iterator[Pair]:
    """A bad row goes to `on_error`, and keeps its position."""
    position = 0

    def skip(error: InputError) -> None:
        nonlocal position
        position += 1
        on_error(error)

    for record in _records(
        data, format, encoding, layout.sides, stop if on_error is stop else skip
    ):
        try:
            pair = layout.pair(record, position + 1)
        except InputError as error:
            skip(error)
        else:
            position += 1
            yield pair
    if not position:
        raise BadInputError("there are no pairs here. Check that this is the right file.", data)


def all_pairs(data: Data, encoding: str = "utf-8") -> list[Pair]:
    if isinstance(data, str | PathLike):
        return list(read_pairs(data, encoding=encoding))
    return list(map(as_pair, data))


def _format_of(data: Source, encoding: str, sides: Layouts) -> str | None:
    format = "jsonl" if data == "-" else _FORMAT_OF_SUFFIX.get(format_suffix(data))
    # Looking into a pipe would use up its first lines.
    if format not in (None, "table") or not Path(data).is_file():
        return format
    if has_header(data, sides, encoding):
        return "table"
    return detect_format(data, encoding) or format


def _records(
    data: Source, format: str | None, encoding: str, sides: Layouts, on_error: OnError
) -> Iterator[Record]:
    if data in RTE_SETS:
        return xml_records(require("rte") / f"{data}.xml".replace("-", "_"), "utf-8")
    if data in BENCHMARKS:
        return benchmark_records(read_benchmark(require(str(data))), data)
    if data != "-" and not Path(data).exists():
        named = [*RTE_SETS, *BENCHMARKS]
        hint = suggestion(str(data), named) or f" The named sets are {', '.join(named)}."
        raise BadInputError(f"no such file or data set.{hint}", data)
    format = format or _format_of(data, encoding, sides)
    if format in LABELS:
        return benchmark_records(read_benchmark(data, format, encoding), data)
    if format == "xml":
        return xml_records(data, encoding)
    if format in (*_FORMATS, "csv", "tsv", "json"):
        return read_records(data, sides, encoding, format, on_error)
    raise BadInputError(f"unknown format. Pass `format=` with one of {', '.join(_FORMATS)}.", data)
