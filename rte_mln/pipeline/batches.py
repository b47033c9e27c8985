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
_AHEAD = 3
Task = TypeVar("Task")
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
    for results in over_workers(partial(_on_batch, work), _numbered(pairs, size), jobs, scheduler):
        yield from results


def _on_batch(work: Work[Result], batch: tuple[list[Pair], int]) -> list[Result]:
    return work(*batch)


def over_workers(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Result]:
    if jobs == 1 and not scheduler:
        yield from map(work, tasks)
        return
    require(PARSER)
    with executor(jobs, scheduler) as (pool, width):
        # Tasks differ in length, so enough wait that no worker idles behind a long one.
        yield from in_order(pool, _AHEAD * width, partial(_in_worker, pickle.dumps(work)), tasks)


@lru_cache(1)
def _unpacked(work: bytes) -> Any:
    """A worker keeps its model from one batch to the next."""
    return pickle.loads(work)


def _in_worker(work: bytes, task: object) -> Any:
    return _unpacked(work)(task)
