"""Machines that differ from a developer's."""

import time

import numba
import pytest

from rte_common.compiling import compiled
from rte_common.errors import RunError
from rte_common.io import workers


def test_code_compiles_where_no_cache_can_be_written(monkeypatch):
    monkeypatch.setattr(numba.core.caching.CacheImpl, "_locator_classes", [])

    def doubled(number):
        return 2 * number

    with pytest.raises(RuntimeError, match="cannot cache"):
        numba.njit(cache=True)(doubled)
    assert compiled(doubled)(21) == 42


def test_windows_gets_no_more_jobs_than_it_allows(monkeypatch):
    monkeypatch.setattr(workers, "sys", type("Windows", (), {"platform": "win32"}))
    with workers.executor(128, None) as (_, width):
        assert width == 61


@pytest.fixture
def cluster():
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1, processes=False, host="127.0.0.1", dashboard_address=None, protocol="tcp://"
    ) as started:
        yield started


def test_a_lost_scheduler_is_named(cluster):
    with (
        pytest.raises(RunError, match="is lost"),
        workers.executor(1, cluster.scheduler_address) as (pool, width),
    ):
        for _ in workers.in_order(pool, width, time.sleep, [0.3] * 9):
            cluster.close()


def test_a_task_that_is_sent_after_the_scheduler_is_lost_does_not_wait_for_ever(cluster):
    with (
        pytest.raises(RunError, match="is lost"),
        workers.executor(1, cluster.scheduler_address) as (pool, _),
    ):
        cluster.close()
        time.sleep(0.2)
        pool.submit(abs, -1).result(timeout=60)
