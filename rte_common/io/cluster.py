"""Run tasks on a Dask cluster, and say so when its scheduler is lost."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from rte_common.errors import ResourceError, RunError

Result = TypeVar("Result")
_SECONDS_TO_CONNECT = 15
_SECONDS_BETWEEN_LOOKS = 0.5


class _WatchedPool(Executor):
    """Dask's own executor never settles a task that it takes as the scheduler goes away."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._pool: Executor = client.get_executor(pure=False)
        self._unsettled: set[Future[Any]] = set()
        self._stopped = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, work: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        future = self._pool.submit(work, *args, **kwargs)
        self._unsettled.add(future)
        future.add_done_callback(self._unsettled.discard)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._stopped.set()

    def _watch(self) -> None:
        while not self._stopped.wait(_SECONDS_BETWEEN_LOOKS):
            if self._client.status == "running":
                continue
            for future in self._unsettled.copy():
                with suppress(InvalidStateError):
                    future.set_exception(CancelledError())


@contextmanager
def cluster(scheduler: str) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many tasks it runs at once."""
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.core import CommClosedError
    except ImportError as error:
        raise ResourceError('a scheduler needs Dask. Run: pip install ".[cluster]"') from error
    try:
        client = Client(scheduler, timeout=_SECONDS_TO_CONNECT)
    except (OSError, ValueError) as error:
        raise ResourceError(f"cannot reach the Dask scheduler at {scheduler}: {error}") from error
    with client, _WatchedPool(client) as pool:
        try:
            yield pool, max(sum(client.nthreads().values()), 2)
        except KilledWorker as error:
            raise RunError(
                "several Dask workers died on one task, perhaps for lack of memory. Read their "
                "logs, and raise their memory limit."
            ) from error
        except (CancelledError, ClosedClientError, CommClosedError) as error:
            problem = f"the Dask scheduler at {scheduler} is lost. Start it, and run this again."
            raise RunError(problem) from error
