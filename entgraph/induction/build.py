"""Build a graph file from relations."""

import logging
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import duckdb
import numpy as np
import pyarrow as pa
from joblib import cpu_count

from entgraph.graph.matrices import Matrices
from entgraph.graph.storage import MEASURES, ROWS_IN_A_GROUP, SMOOTHED, write_graph
from entgraph.induction.counts import (
    DYNAMIC,
    Counts,
    Settings,
    count,
    count_pooled,
    sparse_advice,
    too_small,
)
from entgraph.induction.measures import Vectors, score_block, vectors
from entgraph.induction.smoothing import smoothed_rows
from entgraph.induction.sources import load_mentions
from rte_common.errors import BadInputError, Source
from rte_common.io.batching import batches
from rte_common.io.files import check_output
from rte_common.io.progress import progress

_log = logging.getLogger(__name__)
Block = TypeVar("Block")
_SQL_MEMORY = "3GB"
# A compact graph's scores are within 3% of the true ones, and compress to half the size.
_COMPACT_STEPS = 32
_MAX_WINDOW = 1_000_000


def build_graph(
    relations: Source,
    output: Source,
    settings: Settings,
    classify_duration: Callable[[str], str | None] = lambda _: None,
    *,
    encoding: str = "utf-8",
    date_order: str | None = None,
) -> dict[str, Any]:
    """Write the graphs of all type pairs as one file, and return what was counted and cut."""
    check_output(output, [relations])
    if settings.window != DYNAMIC and settings.window not in range(_MAX_WINDOW + 1):
        raise BadInputError(f"the window is 'dynamic', or from 0 to {_MAX_WINDOW:,} days.")
    pooled = None
    with tempfile.TemporaryDirectory() as scratch:
        config: dict[str, Any] = {"memory_limit": _SQL_MEMORY, "temp_directory": scratch}
        with duckdb.connect(config=config | {"preserve_insertion_order": False}) as sql:
            sql.execute("SET enable_progress_bar = false")
            try:
                load_mentions(sql, relations, Path(scratch), encoding, date_order)
                counts = count(sql, settings, classify_duration)
                if settings.smoothing:
                    pooled = count_pooled(sql, counts, settings, classify_duration)
            except duckdb.Error as error:
                raise BadInputError(f"cannot count these relations: {error}", relations) from error
    summary = counts.summary | {"edges": 0, "edges_cut_by_max_neighbours": 0}

    measures = (*MEASURES, *SMOOTHED) if settings.smoothing else MEASURES

    def blocks() -> Iterator[Matrices]:
        for block, cut in _typed_rows(counts, settings):
            summary["edges"] += len(block.slots)
            summary["edges_cut_by_max_neighbours"] += cut
            yield block
        if not summary["edges"]:
            raise too_small(summary, settings)
        if pooled:
            in_blocks = partial(_in_blocks, title="Smoothing")
            yield from smoothed_rows(pooled, len(counts.nodes), settings.max_neighbours, in_blocks)

    completed = (_completed(block, measures, settings.compact) for block in blocks())
    write_graph(output, completed, {"settings": asdict(settings), "summary": summary})
    if advice := sparse_advice(summary, settings):
        _log.warning("warning: %s", advice)
    return summary


def _in_blocks(work: Callable[[int, int], Block], size: int, title: str) -> Iterator[Block]:
    """The results for consecutive blocks of rows, from all cores."""
    cores = cpu_count()
    firsts = progress(range(0, size, ROWS_IN_A_GROUP), title, unit=" blocks")
    with ThreadPoolExecutor(cores) as pool:
        for some in batches(firsts, lambda _: 1, 2 * cores):
            yield from pool.map(work, some, [min(n + ROWS_IN_A_GROUP, size) for n in some])


def _typed_rows(counts: Counts, settings: Settings) -> Iterator[tuple[Matrices, int]]:
    weights = vectors(counts)

    def score(first: int, end: int) -> tuple[Matrices, int]:
        offsets, neighbours, scores, cut = score_block(weights, first, end, settings.max_neighbours)
        columns = {name: counts.nodes[name][first:end] for name in counts.nodes.column_names}
        columns["count"] = weights.node_count[first:end].astype(np.int64)
        if not settings.compact:
            columns["mentions"] = _mentions(counts, weights, first, end)
        by_measure = dict(zip(MEASURES, scores, strict=True))
        return Matrices(pa.table(columns), offsets, neighbours, by_measure), cut

    return _in_blocks(score, len(counts.nodes), "Scoring")


def _completed(block: Matrices, measures: tuple[str, ...], compact: bool) -> Matrices:
    """Typed rows and pooled ones each have 0 for the other's measures."""
    zeros = np.zeros(len(block.slots), np.float32)
    scores = {name: block.scores.get(name, zeros) for name in measures}
    if compact:
        for name, values in block.scores.items():
            fraction, exponent = np.frexp(values)
            scores[name] = np.ldexp(np.round(fraction * _COMPACT_STEPS) / _COMPACT_STEPS, exponent)
    return replace(block, scores=scores)


def _mentions(counts: Counts, weights: Vectors, first: int, end: int) -> pa.Array:
    """For each node, its argument pairs and their dates."""
    node_offsets = weights.node_offsets[first : end + 1]
    cells = weights.node_cells[node_offsets[0] : node_offsets[-1]]
    lengths = counts.cell_rows[cells + 1] - counts.cell_rows[cells]
    offsets = np.r_[0, np.cumsum(lengths)]
    cell = np.repeat(cells, lengths)
    rows = counts.cell_rows[cell] + np.arange(len(cell)) - np.repeat(offsets[:-1], lengths)
    pair, flipped = counts.cell_pair[cell], counts.cell_flipped[cell].astype(np.int64)
    fields = {
        "arg1": counts.entity_names.take(counts.pair_entities[flipped, pair]),
        "arg2": counts.entity_names.take(counts.pair_entities[1 - flipped, pair]),
        "start": pa.array(counts.first_day[rows], pa.date32()),
        "end": pa.array(counts.last_day[rows], pa.date32()),
        "window": counts.widening[rows],
        "mentions": counts.mentions[rows],
    }
    records = pa.StructArray.from_arrays(list(fields.values()), list(fields))
    return pa.ListArray.from_arrays(offsets[node_offsets - node_offsets[0]], records)
