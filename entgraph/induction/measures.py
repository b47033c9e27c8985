"""The six measures, as a compiled sparse product of predicates by argument pairs with itself."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

from entgraph.graph.slots import is_swapped, row_of, slot_count, slot_of, turned
from entgraph.induction.counts import Counts, Ints
from rte_common.compiling import compiled

Floats: TypeAlias = NDArray[np.float64]
Offsets: TypeAlias = NDArray[np.int64]
for _function in (is_swapped, row_of, slot_count, slot_of, turned):
    register_jitable(inline="always")(_function)


class Vectors(NamedTuple):
    """The cells' weights and intervals, and indexes to walk them by pair or by predicate."""

    node_offsets: Offsets
    node_cells: Offsets
    pair_cells: Offsets
    cell_pair: Ints
    # The cell's node, swapped if the cell is flipped.
    cell_slot: Ints
    cell_rows: Offsets
    cell_count: Floats
    cell_pmi: Floats
    node_count: Floats
    node_pmi: Floats
    opens: Ints
    closes: Ints
    mentions: Ints


def vectors(counts: Counts) -> Vectors:
    node, pair = counts.cell_node, counts.cell_pair
    count = np.add.reduceat(counts.mentions, counts.cell_rows[:-1], dtype=np.float64)
    node_count, pair_count = np.bincount(node, count), np.bincount(pair, count)
    types = np.sort([counts.nodes[name].to_pylist() for name in ("type1", "type2")], axis=0)
    graph = np.unique(types, axis=1, return_inverse=True)[1].ravel()
    total = np.bincount(graph, node_count)[graph] * np.where(types[0] == types[1], 2, 1)
    pmi = np.maximum(0, np.log(count * total[node] / (node_count[node] * pair_count[pair])))
    return Vectors(
        node_offsets=np.r_[0, np.cumsum(np.bincount(node))],
        node_cells=np.argsort(node, kind="stable"),
        pair_cells=counts.pair_cells,
        cell_pair=pair,
        cell_slot=slot_of(node, counts.cell_flipped).astype(np.int32),
        cell_rows=counts.cell_rows,
        cell_count=count,
        cell_pmi=pmi,
        node_count=node_count.astype(np.float64),
        node_pmi=np.bincount(node, pmi).astype(np.float64),
        opens=counts.first_day - counts.widening,
        closes=counts.last_day + counts.widening,
        mentions=counts.mentions,
    )


@njit(inline="always")
def _overlapping(
    opens: Ints, closes: Ints, mentions: Ints, first: int, end: int, other: int, other_end: int
) -> int:
    """How many mentions in the first run of rows overlap any in the other. Both are sorted."""
    total = 0
    for row in range(first, end):
        while other < other_end and closes[other] < opens[row]:
            other += 1
        if other < other_end and opens[other] <= closes[row]:
            total += mentions[row]
    return total


@njit(inline="always")
def _binc(shared: float, shared_back: float, premise: float, hypothesis: float) -> float:
    if shared <= 0 or shared_back <= 0:
        return 0.0
    lin, weeds = (shared + shared_back) / (premise + hypothesis), shared / premise
    return math.sqrt(lin * weeds)


@compiled
def _accumulate(v: Vectors, premise: int, sums: Floats, touched: Offsets) -> int:
    """Add up A and B for each neighbour: by count and by PMI, and then both again in time."""
    opens, closes, mentions, rows = v.opens, v.closes, v.mentions, v.cell_rows
    slots, count, pmi = v.cell_slot, v.cell_count, v.cell_pmi
    found = 0
    for cell in v.node_cells[v.node_offsets[premise] : v.node_offsets[premise + 1]]:
        pair, first, end = v.cell_pair[cell], rows[cell], rows[cell + 1]
        for other in range(v.pair_cells[pair], v.pair_cells[pair + 1]):
            if other == cell:
                continue
            slot = turned(slots[other], is_swapped(slots[cell]))
            if sums[slot, 0] == 0:
                touched[found] = slot
                found += 1
            ours = _overlapping(opens, closes, mentions, first, end, rows[other], rows[other + 1])
            sums[slot, 0] += count[cell]
            sums[slot, 1] += count[other]
            sums[slot, 2] += pmi[cell]
            sums[slot, 3] += pmi[other]
            if ours:
                theirs = _overlapping(
                    opens, closes, mentions, rows[other], rows[other + 1], first, end
                )
                sums[slot, 4] += ours
                sums[slot, 5] += theirs
                sums[slot, 6] += pmi[cell] * ours / count[cell]
                sums[slot, 7] += pmi[other] * theirs / count[other]
    return found


@compiled
def score_block(
    v: Vectors, first: int, end: int, limit: int
) -> tuple[Offsets, Offsets, NDArray[np.float32], int]:
    """The best neighbours of these premises, by BInc on counts.

    Returns offsets; each neighbour's slot; the
    scores, in the order of `MEASURES`; and the number of edges that the limit cut.
    """
    slots = slot_count(len(v.node_count))
    sums, touched = np.zeros((slots, 8)), np.empty(slots, np.int64)
    room = (end - first) * min(limit, slots)
    offsets = np.zeros(end - first + 1, np.int64)
    neighbours, scores = np.empty(room, np.int64), np.empty((6, room), np.float32)
    count, pmi = v.node_count, v.node_pmi
    edges = cut = 0
    for premise in range(first, end):
        found = touched[: _accumulate(v, premise, sums, touched)]
        rank = np.empty(len(found))
        for n, slot in enumerate(found):
            rank[n] = -_binc(sums[slot, 0], sums[slot, 1], count[premise], count[row_of(slot)])
        best = np.arange(len(found))
        if len(found) > limit:
            best = best[rank <= np.partition(rank, limit - 1)[limit - 1]]
            cut += len(found) - limit
        for slot in found[best[np.argsort(rank[best], kind="mergesort")[:limit]]]:
            neighbours[edges] = slot
            for timed in range(2):
                a, b, a_pmi, b_pmi = sums[slot, 4 * timed : 4 * timed + 4]
                scores[3 * timed, edges] = a / count[premise]
                scores[3 * timed + 1, edges] = _binc(a, b, count[premise], count[row_of(slot)])
                scores[3 * timed + 2, edges] = _binc(a_pmi, b_pmi, pmi[premise], pmi[row_of(slot)])
            edges += 1
        offsets[premise - first + 1] = edges
        for slot in found:
            sums[slot] = 0
    return offsets, neighbours[:edges], scores[:, :edges], cut
