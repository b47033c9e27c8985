"""Run a stage over a stream of pairs, a batch at a time, here or in other processes."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, TypeAlias, TypeVar

from rte_common.io.batching import batches
from rte_common.io.workers import executor, in_order
from rte_mln.pairs import Pair
from rte_mln.resources.catalogue import PARSER
from rte_mln.resources.requiring import require

BATCH_SIZE = 256
_BATCH_CHARACTERS = 300_000
# Each claim is parsed with evidence several times its own length.
_EVIDENCE_FOR_A_CHARACTER = 8
Result = TypeVar("Result")
# From a batch, and the number of its first pair, to a result for each pair.
Work: TypeAlias = Callable[[Sequence[Pair], int], list[Result]]


def _weight(pair: Pair) -> int:
    return _EVIDENCE_FOR_A_CHARACTER * len(pair.hypothesis) + len(pair.text)


def _numbered(pairs: Iterable[Pair], size: int) -> Iterator[tuple[list[Pair], int]]:
    first = 1
    for batch in batches(pairs, _weight, _BATCH_CHARACTERS, size):
        yield batch, first
        first += len(batch)


def in_batches(
    work: Work[Result],
    pairs: Iterable[Pair],
    size: int = BATCH_SIZE,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """The results in order. Several jobs, or a Dask cluster, each take whole batches."""
    if jobs == 1 and not scheduler:
        for batch, first in _numbered(pairs, size):
            yield from work(batch, first)
        return
    require(PARSER)
    in_worker = partial(_in_worker, pickle.dumps(work))
    with executor(jobs, scheduler) as (pool, width):
        for results in in_order(pool, width, in_worker, _numbered(pairs, size)):
            yield from results


@lru_cache(1)
def _unpacked(work: bytes) -> Any:
    """A worker keeps its model from one batch to the next."""
    return pickle.loads(work)


def _in_worker(work: bytes, task: tuple[list[Pair], int]) -> list[Any]:
    return list(_unpacked(work)(*task))
