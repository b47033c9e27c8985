"""Count mentions by typed predicate and argument pair, out of core, and apply the thresholds.

Where both types are equal, the method inserts each mention twice, once with its arguments
reversed. The second copy mirrors the first, so it is never stored: a pair is kept unordered, and
each mention notes whether it is `flipped` against that order. Two mentions of a pair whose flips
differ have their arguments swapped.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from entgraph.time.durations import DEFAULT_WINDOW, WINDOWS
from rte_common.errors import BadInputError, InputError

_log = logging.getLogger(__name__)
Ints: TypeAlias = NDArray[np.int32]
DYNAMIC = "dynamic"
# Even a large corpus keeps a small share, since most predicates are seen once.
_FEW_KEPT, _ENOUGH_PREDICATES = 0.1, 2000


@dataclass(frozen=True)
class Settings:
    window: int | str = DEFAULT_WINDOW
    min_count: int = 2
    max_pair_predicates: int = 1000
    max_neighbours: int = 500
    # Leave out the mentions behind the edges, and keep three digits of each score.
    compact: bool = False
    smoothing: bool = True


@dataclass(frozen=True)
class Counts:
    """A cell is a typed predicate with an argument pair; a row is one interval of a cell."""

    nodes: pa.Table
    entity_names: pa.Array
    # For each row, ordered by pair, cell and the start of the widened interval.
    first_day: Ints
    last_day: Ints
    widening: Ints
    mentions: Ints
    # For each cell. `cell_rows` and `pair_cells` are offsets, and so have one more entry.
    cell_rows: NDArray[np.int64]
    cell_node: Ints
    cell_flipped: NDArray[np.bool_]
    cell_pair: Ints
    # For each pair.
    pair_cells: NDArray[np.int64]
    pair_entities: NDArray[np.int64]
    summary: dict[str, int]


def count(
    sql: DuckDBPyConnection,
    settings: Settings,
    classify: Callable[[str], str | None],
    mentions: str = "mentions",
) -> Counts:
    _group_mentions(sql, settings, classify, mentions)
    summary = _apply_thresholds(sql, settings)
    rows = sql.sql(
        """SELECT pair, number AS node, flipped, first_day, last_day, widening, mentions
        FROM grouped SEMI JOIN kept_pairs USING (pair) JOIN kept_nodes USING (node)
        ORDER BY pair, number, flipped, first_day - widening, last_day, widening"""
    ).fetchnumpy()
    pair, node, flipped = (np.asarray(rows.pop(name)) for name in ("pair", "node", "flipped"))
    new_pair = np.r_[True, pair[1:] != pair[:-1]]
    cells = np.flatnonzero(
        new_pair | np.r_[True, (node[1:] != node[:-1]) | (flipped[1:] != flipped[:-1])]
    )
    nodes = sql.sql(
        "SELECT predicate, type1, type2 FROM nodes JOIN kept_nodes USING (node) ORDER BY number"
    )
    names = sql.sql("SELECT name FROM entities ORDER BY entity").to_arrow_table()["name"]
    return Counts(
        nodes=nodes.to_arrow_table().combine_chunks(),
        entity_names=names.combine_chunks(),
        **{name: np.asarray(column) for name, column in rows.items()},
        cell_rows=np.r_[cells, len(pair)],
        cell_node=node[cells],
        cell_flipped=flipped[cells],
        cell_pair=np.cumsum(new_pair[cells], dtype=np.int32) - 1,
        pair_cells=np.r_[np.flatnonzero(new_pair[cells]), len(cells)],
        pair_entities=np.stack([pair[new_pair] >> 32, pair[new_pair] & (2**32 - 1)]),
        summary=summary | {"argument_pairs": int(new_pair.sum())},
    )


def count_pooled(
    sql: DuckDBPyConnection,
    typed: Counts,
    settings: Settings,
    classify: Callable[[str], str | None],
) -> Counts | None:
    """After `count`, the same with every type as one. None if that makes hubs of all pairs.

    A predicate or a pair that is too rare under each of its types may pass the thresholds here.
    """
    if len(sql.sql("SELECT type1 FROM nodes UNION SELECT type2 FROM nodes").fetchall()) == 1:
        return typed
    for table in ("nodes", "entities", "grouped", "cells", "pairs", "kept_pairs", "kept_nodes"):
        sql.execute(f"DROP TABLE {table}")
    untyped = "(SELECT * REPLACE ('' AS type1, '' AS type2) FROM mentions)"
    try:
        return count(sql, settings, classify, untyped)
    except BadInputError:
        _log.warning("warning: nothing is smoothed, as `max_pair_predicates=` leaves no pair.")
        return None


def _group_mentions(
    sql: DuckDBPyConnection,
    settings: Settings,
    classify: Callable[[str], str | None],
    mentions: str,
) -> None:
    sql.execute(
        f"""CREATE TABLE nodes AS
        SELECT *, row_number() OVER (ORDER BY predicate, type1, type2)::INT AS node
        FROM (SELECT DISTINCT predicate, type1, type2 FROM {mentions});
        CREATE TABLE entities AS SELECT *, row_number() OVER (ORDER BY type, name) - 1 AS entity
        FROM (SELECT arg1 AS name, type1 AS type FROM {mentions}
            UNION SELECT arg2, type2 FROM {mentions})"""
    )
    widening, joins = "?::INT", ""
    if settings.window == DYNAMIC:
        predicates = [
            name for (name,) in sql.sql("SELECT DISTINCT predicate FROM nodes").fetchall()
        ]
        days = [WINDOWS.get(classify(name) or "", DEFAULT_WINDOW) for name in predicates]
        sql.register(
            "usual", pa.table({"predicate": pa.array(predicates, pa.string()), "days": days})
        )
        sql.register(
            "stated", pa.table({"duration": list(WINDOWS), "days": list(WINDOWS.values())})
        )
        widening = "coalesce(stated.days, usual.days)::INT"
        joins = "JOIN usual USING (predicate) LEFT JOIN stated USING (duration)"
    sql.execute(
        f"""CREATE TABLE grouped AS SELECT node,
            (least(one.entity, two.entity) << 32) + greatest(one.entity, two.entity) AS pair,
            one.entity > two.entity AS flipped, {widening} AS widening,
            (first_day - DATE '1970-01-01')::INT AS first_day,
            (last_day - DATE '1970-01-01')::INT AS last_day, count(*)::INT AS mentions
        FROM {mentions} JOIN nodes USING (predicate, type1, type2) {joins}
        JOIN entities one ON one.name = arg1 AND one.type = type1
        JOIN entities two ON two.name = arg2 AND two.type = type2
        GROUP BY ALL""",
        [] if settings.window == DYNAMIC else [settings.window],
    )


def _apply_thresholds(sql: DuckDBPyConnection, settings: Settings) -> dict[str, int]:
    """One pass: rare pairs and hubs go, and then the predicates that are left with too few."""
    least, most = settings.min_count, settings.max_pair_predicates
    sql.execute(
        """CREATE TABLE cells AS SELECT DISTINCT pair, node, flipped FROM grouped
            WHERE pair >> 32 != pair & 4294967295;
        CREATE TABLE pairs AS SELECT pair, count(*) AS predicates FROM cells GROUP BY pair"""
    )
    sql.execute(
        "CREATE TABLE kept_pairs AS FROM pairs WHERE predicates BETWEEN ? AND ?", [least, most]
    )
    sql.execute(
        """CREATE TABLE kept_nodes AS SELECT node,
            row_number() OVER (ORDER BY node)::INT - 1 AS number
        FROM cells SEMI JOIN kept_pairs USING (pair) GROUP BY node HAVING count(*) >= ?""",
        [least],
    )
    queries = {
        "relations": "sum(mentions) FROM grouped",
        "reflexive_relations_cut": "sum(mentions) FROM grouped ANTI JOIN pairs USING (pair)",
        "pairs_cut_by_min_count": f"count(*) FROM pairs WHERE predicates < {least:d}",
        "pairs_cut_as_hubs": f"count(*) FROM pairs WHERE predicates > {most:d}",
        "predicates_cut_by_min_count": "count(*) FROM nodes ANTI JOIN kept_nodes USING (node)",
        "predicates": "count(*) FROM kept_nodes",
    }
    summary = {
        name: int(sql.sql(f"SELECT {query}").fetchall()[0][0] or 0)
        for name, query in queries.items()
    }
    if not summary["predicates"]:
        raise too_small(summary, settings)
    return summary


def too_small(summary: dict[str, int], settings: Settings) -> InputError:
    return BadInputError(
        f"no edge is left from {summary['relations']} relations. `min_count={settings.min_count}` "
        f"removed {summary['pairs_cut_by_min_count']} argument pairs and then "
        f"{summary['predicates_cut_by_min_count']} predicates; "
        f"`max_pair_predicates={settings.max_pair_predicates}` removed "
        f"{summary['pairs_cut_as_hubs']} pairs. "
        "An edge needs two predicates that share an argument pair: add articles, "
        "or relax a threshold."
    )


def sparse_advice(summary: dict[str, int], settings: Settings) -> str:
    """What to change, if the thresholds have cut nearly every predicate."""
    kept = summary["predicates"]
    found = kept + summary["predicates_cut_by_min_count"]
    if kept >= min(_FEW_KEPT * found, _ENOUGH_PREDICATES):
        return ""
    remedy = "Add articles on the same events, from several outlets"
    if summary["pairs_cut_as_hubs"] > summary["argument_pairs"]:
        remedy = "Raise `max_pair_predicates=`, or add articles"
    if settings.min_count > 1:
        remedy += f", or pass `min_count={settings.min_count - 1}` for a larger, noisier graph"
    return (
        f"only {kept:,} of {found:,} predicates are left: few argument pairs recur with "
        f"{settings.min_count} or more predicates. {remedy}."
    )
