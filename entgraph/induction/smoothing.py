"""The smoothed measures: all types pooled, and then one step of propagation.

`W` is Weeds precision over a predicate's features, which are argument pairs or, for the temporal
measure, episodes. `T` is `W` without its diagonal, each row summing to 1. A premise with `n`
features scores `(n W + PRIOR T W) / (n + PRIOR)`, so a sparse one leans on its neighbours.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
from numba import njit
from numpy.typing import NDArray

from entgraph.graph.matrices import Matrices
from entgraph.graph.slots import is_swapped, row_of, slot_count, slot_of, turned
from entgraph.graph.storage import ANY, SMOOTHED
from entgraph.induction.counts import Counts, Ints
from entgraph.induction.measures import Floats, Offsets
from rte_common.compiling import compiled

# Both were chosen on sports_style and the dev sets of ANT and Levy/Holt. A premise borrows from
# its `LENDERS` best neighbours, which bounds the cost.
PRIOR = 30.0
LENDERS = 100
Scores: TypeAlias = NDArray[np.float32]
# Runs a function of the first and the last row over consecutive blocks of so many rows.
InBlocks: TypeAlias = Callable[[Callable[[int, int], "Edges"], int], Iterable["Edges"]]


class Incidence(NamedTuple):
    """Which predicates have which features, from either side. A slot notes a flip."""

    predicate_offsets: Offsets
    feature_slots: Ints
    feature_offsets: Offsets
    predicate_slots: Ints


class Edges(NamedTuple):
    """Rows of edges, the best first, with a column of scores for each smoothed measure."""

    offsets: Offsets
    slots: Ints
    scores: Scores


def _incidence(features: NDArray[np.integer], slots: Ints, predicates: int) -> Incidence:
    width = slot_count(predicates)
    keys = np.sort(features.astype(np.int64) * width + slots)
    keys = keys[np.r_[True, keys[1:] != keys[:-1]]]
    feature, slot = (keys // width).astype(np.int32), (keys % width).astype(np.int32)
    del keys
    by_predicate = np.argsort(row_of(slot), kind="stable")
    return Incidence(
        np.r_[0, np.cumsum(np.bincount(row_of(slot), minlength=predicates))],
        slot_of(feature, is_swapped(slot))[by_predicate],
        np.r_[0, np.cumsum(np.bincount(feature))],
        slot,
    )


def episodes(counts: Counts) -> Ints:
    """For each row, its episode: a run of a pair's mentions, each within its window of the last."""
    pair = np.repeat(counts.cell_pair, np.diff(counts.cell_rows))
    order = np.argsort((pair.astype(np.int64) << 32) + counts.first_day, kind="stable")
    is_late = np.diff(counts.first_day[order]) > counts.widening[order][:-1]
    numbers = np.empty(len(order), np.int32)
    numbers[order] = np.r_[0, np.cumsum(is_late | (np.diff(pair) != 0), dtype=np.int32)]
    return numbers


@njit(inline="always")
def _add(sums: Floats, touched: Offsets, found: int, slot: int, plain: float, timed: float) -> int:
    if sums[slot, 0] + sums[slot, 1] == 0 and plain + timed > 0:
        touched[found] = slot
        found += 1
    sums[slot, 0] += plain
    sums[slot, 1] += timed
    return found


@compiled
def _empty(rows: int, room: int) -> Edges:
    slots, scores = np.empty(rows * room, np.int32), np.empty((rows * room, 2), np.float32)
    return Edges(np.zeros(rows + 1, np.int64), slots, scores)


@compiled
def _keep_best(edges: Edges, row: int, sums: Floats, found: Offsets, limit: int) -> None:
    """Move the sums into this row of the edges, and clear them."""
    rank = -(sums[found, 0] + sums[found, 1])
    best = np.arange(len(found))
    if len(found) > limit:
        best = best[rank <= np.partition(rank, limit - 1)[limit - 1]]
    end = edges.offsets[row]
    for slot in found[best[np.argsort(rank[best], kind="mergesort")[:limit]]]:
        edges.slots[end] = slot
        edges.scores[end, 0], edges.scores[end, 1] = sums[slot, 0], sums[slot, 1]
        end += 1
    edges.offsets[row + 1] = end
    for slot in found:
        sums[slot, 0] = sums[slot, 1] = 0


@compiled
def _inclusion(features: tuple[Incidence, Incidence], first: int, end: int, limit: int) -> Edges:
    """These rows of `W`, without its diagonal."""
    slots = slot_count(len(features[0].predicate_offsets) - 1)
    sums, touched = np.zeros((slots, 2)), np.empty(slots, np.int64)
    edges = _empty(end - first, min(limit, slots))
    for premise in range(first, end):
        found, itself = 0, slot_of(premise, False)
        for measure in range(2):
            offsets, own, holders, others = features[measure]
            share = 1 / (offsets[premise + 1] - offsets[premise])
            plain, timed = share * (measure == 0), share * (measure == 1)
            for feature in own[offsets[premise] : offsets[premise + 1]]:
                for place in range(holders[row_of(feature)], holders[row_of(feature) + 1]):
                    slot = turned(others[place], is_swapped(feature))
                    if slot != itself:
                        found = _add(sums, touched, found, slot, plain, timed)
        _keep_best(edges, premise - first, sums, touched[:found], limit)
    return edges


@compiled
def _propagated(w: Edges, trust: Floats, first: int, end: int, limit: int, lenders: int) -> Edges:
    """`trust` is `n / (n + PRIOR)`, for each predicate and measure."""
    slots = slot_count(len(trust))
    sums, touched = np.zeros((slots, 2)), np.empty(slots, np.int64)
    edges = _empty(end - first, min(limit, slots))
    for premise in range(first, end):
        start, stop = w.offsets[premise], w.offsets[premise + 1]
        found, itself = 0, slot_of(premise, False)
        for edge in range(start, stop):
            plain = trust[premise, 0] * w.scores[edge, 0]
            timed = trust[premise, 1] * w.scores[edge, 1]
            found = _add(sums, touched, found, w.slots[edge], plain, timed)
        stop = min(stop, start + lenders)
        scale = (1 - trust[premise]) / np.maximum(w.scores[start:stop].sum(axis=0), 1e-30)
        for edge in range(start, stop):
            lender, flip = row_of(w.slots[edge]), is_swapped(w.slots[edge])
            plain, timed = scale[0] * w.scores[edge, 0], scale[1] * w.scores[edge, 1]
            # The lender entails itself.
            found = _add(sums, touched, found, w.slots[edge], plain, timed)
            for onward in range(w.offsets[lender], w.offsets[lender + 1]):
                slot = turned(w.slots[onward], flip)
                if slot != itself:
                    lent = plain * w.scores[onward, 0], timed * w.scores[onward, 1]
                    found = _add(sums, touched, found, slot, lent[0], lent[1])
        _keep_best(edges, premise - first, sums, touched[:found], limit)
    return edges


def _joined(blocks: Iterable[Edges]) -> Edges:
    lengths, slots, scores = [], [], []
    for block in blocks:
        lengths.append(np.diff(block.offsets))
        slots.append(block.slots[: block.offsets[-1]].copy())
        scores.append(block.scores[: block.offsets[-1]].copy())
    offsets = np.r_[0, np.cumsum(np.concatenate(lengths))]
    return Edges(offsets, np.concatenate(slots), np.concatenate(scores))


def smoothed_rows(
    counts: Counts, first_row: int, limit: int, in_blocks: InBlocks
) -> Iterator[Matrices]:
    """A pooled row for each predicate, numbered from `first_row`. `counts` has only one type."""
    names, size = counts.nodes["predicate"], len(counts.nodes)
    slots = slot_of(counts.cell_node, counts.cell_flipped)
    features = (
        _incidence(counts.cell_pair, slots, size),
        _incidence(episodes(counts), np.repeat(slots, np.diff(counts.cell_rows)), size),
    )
    seen = np.stack([np.diff(one.predicate_offsets) for one in features], axis=1)
    inclusion = _joined(in_blocks(lambda first, end: _inclusion(features, first, end, limit), size))
    trust, done = seen / (seen + PRIOR), 0
    for offsets, neighbours, scores in in_blocks(
        lambda first, end: _propagated(inclusion, trust, first, end, limit, LENDERS), size
    ):
        rows, used = len(offsets) - 1, offsets[-1]
        types = {"type1": [ANY] * rows, "type2": [ANY] * rows}
        nodes = pa.table({"predicate": names[done : done + rows], **types, "count": [0] * rows})
        by_measure = dict(zip(SMOOTHED, np.minimum(scores[:used].T, 1), strict=True))
        yield Matrices(nodes, offsets, neighbours[:used] + slot_count(first_row), by_measure)
        done += rows
