"""Where work runs: in this process, in several, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from contextlib import contextmanager
from multiprocessing.synchronize import Event
from typing import TypeVar

from threadpoolctl import threadpool_limits

from rte_common.errors import RunError
from rte_common.io.cluster import cluster

Task = TypeVar("Task")
Result = TypeVar("Result")
_MOST_JOBS_ON_WINDOWS = 61


@contextmanager
def executor(jobs: int, scheduler: str | None) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many tasks it runs at once."""
    if scheduler:
        with cluster(scheduler) as joined:
            yield joined
        return
    context = multiprocessing.get_context("spawn")
    started = context.Event()
    pool: Executor = ThreadPoolExecutor(1)
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_JOBS_ON_WINDOWS)
    if jobs > 1:
        pool = ProcessPoolExecutor(jobs, context, _start_worker, (started,))
    try:
        yield pool, jobs
    except BrokenExecutor as error:
        if not started.is_set():
            raise RunError(
                "no worker could start. Each imports your script, so put its work under "
                '`if __name__ == "__main__":`, or pass `jobs=1`.'
            ) from error
        raise RunError("a worker died, perhaps for lack of memory. Lower `jobs=`.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def in_order(
    pool: Executor, width: int, work: Callable[[Task], Result], tasks: Iterable[Task]
) -> Iterator[Result]:
    """As `pool.map`, but it reads only `width` tasks ahead."""
    waiting: deque[Future[Result]] = deque()
    for task in tasks:
        waiting.append(pool.submit(work, task))
        if len(waiting) > width:
            yield waiting.popleft().result()
    for future in waiting:
        yield future.result()


def _start_worker(started: Event) -> None:
    """Use one core, and end at once on Ctrl-C or when the main process is killed."""
    started.set()
    threadpool_limits(1)
    # For libraries that load later, such as ONNX Runtime.
    os.environ["OMP_NUM_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
