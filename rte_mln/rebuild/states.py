"""The encoder's states, kept on disk, so that a head can be trained many times on one reading."""

import hashlib
import io
import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np

from rte_common.io.batching import batches
from rte_common.io.workers import executor, in_order
from rte_mln.errors import progress
from rte_mln.features.encoders.backends import load_encoder, scorer_name
from rte_mln.features.encoders.checkpoints import DEFAULT_ENCODER
from rte_mln.features.encoders.detector import LAYERS
from rte_mln.features.encoders.protocol import Reading
from rte_mln.resources.cache import writable_cache_folder

_BATCH = 16


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    path = writable_cache_folder() / "states.sqlite"
    with closing(sqlite3.connect(path, timeout=600)) as database, database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("CREATE TABLE IF NOT EXISTS readings (key PRIMARY KEY, arrays)")
        yield database


def _key(pair: tuple[str, str]) -> bytes:
    named = [scorer_name(DEFAULT_ENCODER), LAYERS, *pair]
    return hashlib.sha256(json.dumps(named).encode()).digest()


def _packed(reading: Reading) -> bytes:
    file = io.BytesIO()
    for array in (reading[:2], reading.offsets):
        np.save(file, np.array(array))
    for states in (reading.states, reading.summaries):
        np.save(file, np.array(states, np.float16))
    return file.getvalue()


def _unpacked(packed: bytes) -> Reading:
    file = io.BytesIO(packed)
    odds, offsets, states, summaries = (np.load(file) for _ in range(4))
    entails, contradicts = odds.tolist()
    spans = tuple((start, end) for start, end in offsets.tolist())
    return Reading(entails, contradicts, tuple(states), spans, tuple(summaries))


def unread(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    with _database() as database:
        query = "SELECT key FROM readings WHERE key = ?"
        return [
            p for p in dict.fromkeys(pairs) if not database.execute(query, [_key(p)]).fetchone()
        ]


def _store(pairs: Sequence[tuple[str, str]]) -> int:
    new = unread(pairs)
    readings = load_encoder(DEFAULT_ENCODER).read(new, LAYERS) if new else []
    rows = [(_key(pair), _packed(reading)) for pair, reading in zip(new, readings, strict=True)]
    with _database() as database:
        database.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?)", rows)
    return len(pairs)


def store_all(pairs: Sequence[tuple[str, str]], jobs: int = 1) -> None:
    """After a kill, another call goes on from where this one was."""
    new = unread(pairs)
    with executor(jobs, None) as (pool, width), progress(None, "Reading", total=len(new)) as bar:
        for count in in_order(pool, 2 * width, _store, batches(new, lambda _: 1, _BATCH)):
            bar.update(count)


def stored_readings(pairs: Sequence[tuple[str, str]]) -> list[Reading]:
    """With their states in half precision. Any that are missing are read now."""
    for batch in batches(unread(pairs), lambda _: 1, _BATCH):
        _store(batch)
    with _database() as database:
        query = "SELECT arrays FROM readings WHERE key = ?"
        return [_unpacked(database.execute(query, [_key(pair)]).fetchone()[0]) for pair in pairs]
