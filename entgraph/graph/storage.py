"""A graph file: Parquet with a row for each typed predicate, read a row group at a time."""

import json
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from entgraph.graph.matrices import Matrices
from entgraph.graph.slots import is_swapped, row_of, slot_of
from rte_common.errors import BadInputError, Source, check_version
from rte_common.io.files import atomic_path

FORMAT_VERSION = 2
PLAIN_MEASURES = ("weeds", "binc_count", "binc_pmi")
MEASURES = (*PLAIN_MEASURES, *(f"temporal_{name}" for name in PLAIN_MEASURES))
SMOOTHED = {"smoothed": "weeds", "temporal_smoothed": "temporal_weeds"}
VERIFIED, CONTRADICTS = "verified", "contradicts"
# These measures pool all types. They stand in rows whose types are both ANY, and are 0 in others.
POOLED_MEASURES = (*SMOOTHED, VERIFIED, CONTRADICTS)
ANY = "any"
_KEY = b"entgraph.graph"
_GROUPS_IN_MEMORY = 64
_TIGHT_PACKING = {
    "compression_level": 19,
    "use_dictionary": [
        *("predicate", "type1", "type2"),
        *(f"score_{name}.list.element" for name in (*MEASURES, *POOLED_MEASURES)),
    ],
    "column_encoding": {"neighbours.list.element": "BYTE_STREAM_SPLIT"},
}
ROWS_IN_A_GROUP = 1024


class Node(NamedTuple):
    """A predicate, with the types of its first and second arguments."""

    predicate: str
    type1: str
    type2: str


class Edge(NamedTuple):
    hypothesis: Node
    # Whether the hypothesis's first argument is the premise's second.
    swapped: bool
    scores: dict[str, float]


class Mention(NamedTuple):
    arg1: str
    arg2: str
    start: date
    end: date
    # The days by which the interval is widened on both sides.
    window: int
    mentions: int


def _table(rows: Matrices) -> pa.Table:
    columns: dict[str, NDArray[Any]] = {"neighbours": rows.slots.astype(np.int32)}
    columns |= {f"score_{name}": values for name, values in rows.scores.items()}
    table = rows.nodes
    for name, values in columns.items():
        table = table.append_column(
            name, pa.ListArray.from_arrays(rows.offsets.astype(np.int32), values)
        )
    return table


def write_graph(path: Source, parts: Iterable[Matrices], header: Mapping[str, Any]) -> None:
    """Write consecutive rows as they come. The header is read last, so it may hold totals."""
    # A compact graph is one to pass on, so it is worth the time to pack it tightly.
    packing: dict[str, Any] = {"compression": "zstd", "write_page_checksum": True}
    if header["settings"].get("compact"):
        packing |= _TIGHT_PACKING
    with atomic_path(path) as scratch, ExitStack() as stack:
        writer, measures = None, list[str]()
        for part in parts:
            measures = list(part.scores)
            for first in range(0, len(part.nodes), ROWS_IN_A_GROUP):
                table = _table(part.rows(first, first + ROWS_IN_A_GROUP))
                if writer is None:
                    writer = stack.enter_context(pq.ParquetWriter(scratch, table.schema, **packing))
                writer.write_table(_conformed(table, writer.schema))
        assert writer is not None
        versioned = {**header, "format_version": FORMAT_VERSION, "measures": measures}
        writer.add_key_value_metadata({_KEY: json.dumps(versioned)})


def _conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """Pooled rows come without mentions."""
    given = dict(zip(table.column_names, table.columns, strict=True))
    return pa.table({name: given.get(name, [[]] * len(table)) for name in schema.names}, schema)


class GraphFile:
    def __init__(self, path: Source) -> None:
        self.path = Path(path)
        # Two threads in one Parquet reader can crash the interpreter.
        self._in_use = threading.Lock()
        if not self.path.is_file():
            what = "this is a folder, not a graph" if self.path.is_dir() else "no such graph"
            raise BadInputError(f"{what}. Make one with `rte-mln graph build`.", path)
        with self._reading():
            self._file = pq.ParquetFile(path, page_checksum_verification=True)
            self.header = json.loads((self._file.metadata.metadata or {})[_KEY])
        check_version(self.header["format_version"], FORMAT_VERSION, "graph", path)
        self.measures: tuple[str, ...] = tuple(self.header["measures"])
        self.has_mentions = "mentions" in self._file.schema_arrow.names
        groups = map(self._file.metadata.row_group, range(self._file.num_row_groups))
        self._group_starts = np.cumsum([0, *(group.num_rows for group in groups)])
        self._column = lru_cache(_GROUPS_IN_MEMORY * (len(self.measures) + 1))(self._read_column)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with self._in_use:
                yield
        except (pa.ArrowException, OSError, KeyError, ValueError) as error:
            problem = "this is not a graph, or it is damaged. Make one with `rte-mln graph build`."
            raise BadInputError(problem, self.path) from error

    @cached_property
    def nodes(self) -> list[Node]:
        with self._reading():
            table = self._file.read(list(Node._fields))
        return list(map(Node, *(column.to_pylist() for column in table.columns)))

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """Each node's number of mentions; 0 in an imported graph."""
        with self._reading():
            return np.asarray(self._file.read(["count"])["count"])

    @cached_property
    def rows_of(self) -> Mapping[str, list[int]]:
        """The typed rows of each predicate. One that has only a pooled row has none."""
        rows: dict[str, list[int]] = {node.predicate: [] for node in self.nodes}
        for row, node in enumerate(self.nodes):
            if self.pooled_rows.get(node.predicate) != row:
                rows[node.predicate].append(row)
        return rows

    @cached_property
    def pooled_rows(self) -> Mapping[str, int]:
        if set(self.measures).isdisjoint(POOLED_MEASURES):
            return {}
        return {
            node.predicate: row for row, node in enumerate(self.nodes) if node[1:] == (ANY, ANY)
        }

    def matrices(self) -> Matrices:
        """The whole graph, in memory."""
        with self._reading():
            table = self._file.read()
        names = ["neighbours", *(f"score_{name}" for name in self.measures)]
        slots, *scores = (table[name].combine_chunks() for name in names)
        by_measure = {
            name: one.flatten().to_numpy() for name, one in zip(self.measures, scores, strict=True)
        }
        return Matrices(
            table.drop_columns(names),
            slots.offsets.to_numpy(),
            slots.flatten().to_numpy(),
            by_measure,
        )

    def _read_column(self, group: int, name: str) -> pa.ListArray:
        with self._reading():
            return self._file.read_row_group(group, [name])[name].combine_chunks()

    def _cell(self, row: int, name: str) -> pa.Array:
        group = int(self._group_starts.searchsorted(row, "right")) - 1
        return self._column(group, name)[row - self._group_starts[group]].values

    def edge_scores(self, row: int, other: int, swapped: bool) -> dict[str, float] | None:
        positions = np.flatnonzero(
            self._cell(row, "neighbours").to_numpy() == slot_of(other, swapped)
        )
        if not len(positions):
            return None
        return {
            name: self._cell(row, f"score_{name}")[positions[0]].as_py() for name in self.measures
        }

    def neighbours(self, row: int, measure: str) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """A row's slots, and their scores."""
        slots, scores = (self._cell(row, name) for name in ("neighbours", f"score_{measure}"))
        return slots.to_numpy(), scores.to_numpy()

    def premises(self, rows: Sequence[int]) -> NDArray[np.int64]:
        """The slots that have an edge to any of these rows. This reads every row's neighbours."""
        found = []
        for group, first in enumerate(self._group_starts[:-1]):
            lists = self._read_column(group, "neighbours")
            slots = lists.flatten().to_numpy()
            hits = np.flatnonzero(np.isin(row_of(slots), rows))
            owners = np.searchsorted(lists.offsets.to_numpy(), hits, "right") - 1
            found.append(slot_of(first + owners, is_swapped(slots[hits])))
        return np.concatenate(found)

    def edges(self, row: int) -> list[Edge]:
        columns = [self._cell(row, f"score_{name}").to_pylist() for name in self.measures]
        return [
            Edge(
                self.nodes[row_of(slot)],
                bool(is_swapped(slot)),
                dict(zip(self.measures, scores, strict=True)),
            )
            for slot, *scores in zip(
                self._cell(row, "neighbours").to_pylist(), *columns, strict=True
            )
        ]

    def mentions(self, row: int) -> list[Mention]:
        if not self.has_mentions:
            return []
        return [Mention(**fields) for fields in self._cell(row, "mentions").to_pylist()]
